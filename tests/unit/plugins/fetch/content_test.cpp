#include "plugins/fetch/content.hpp"

#include <doctest/doctest.h>

namespace foregone::fetch {
namespace {

std::string read(std::string body, std::string type = "text/html", std::string url = "http://a.test/b/c") {
  const auto page = text_of({.url = std::move(url), .type = std::move(type), .body = std::move(body)});
  return page ? page->text : page.error();
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

TEST_CASE("a page keeps its structure and loses what nobody reads") {
  CHECK(
      read(
          "<title>T</title><style>p{}</style><script>if (a<b) x('</p>')</script><nav><a href=/>Home</a></nav>"
          "<H2>A &amp; <b>B</b></H2><p>one\n two<br>three<p>&#x4e2d;&eacute; <code>x</code> <i>y</i>") ==
      "T\n\n## A & B\n\none two\nthree\n\n中é `x` y");
  CHECK(read("<ol start=3><li><p>a<ul><li>b<li><li>c</ul><li>d</ol>e") == "3. a\n  - b\n  - c\n4. d\n\ne");
  CHECK(read("a<pre>\n<code>if a:\n  <a href=x>b</a> &lt; 1\n</code></pre>c") ==
        "a\n\n```\nif a:\n  b < 1\n```\n\nc");
  CHECK(read("<table><tr><th>a<th>b<th>c<tr><td><p>1<td><td>3</table>") == "| a | b | c |\n| 1 | | 3 |");
  CHECK(read("<blockquote>a<br>b</blockquote>c") == "> a\n> b\n\nc");
  CHECK(read("<a href='../x y'> go </a><a href=#top>up</a> <a href=z><img src=i></a><img alt=cat>") ==
        "[go](http://a.test/x%20y) up [image: cat]");
  CHECK(read("").empty());
}

TEST_CASE("a fragment that names an element starts the text there") {
  const std::string page = "<p>before<h2 id='é'>Here</h2>after";
  CHECK(read(page, "text/html", "http://a.test/#%C3%A9") == "## Here\n\nafter");
  CHECK(read(page, "text/html", "http://a.test/#none").starts_with("before"));
}

TEST_CASE("text is read in the charset that is declared, or else as UTF-8") {
  CHECK(read("caf\xE9 \x80", "text/plain; charset=ISO-8859-1") == "café €");
  CHECK(read("<meta charset=\"gb2312\"><p>\xD6\xD0") == "中");
  CHECK(read("<meta charset=gbk><p>中", "text/html; charset=utf-8") == "中");
  CHECK(read("\xEF\xBB\xBF<b>é\xFF</b>\r\n", "application/json") == "<b>é\uFFFD</b>\r\n");
  CHECK(read("a", "text/plain; charset=klingon") == "its charset, klingon, is unknown");
  CHECK(read(std::string("a\0b", 3), "").starts_with("it is binary"));
}

TEST_CASE("characters survive the parser's buffer boundaries") {
  const auto words = repeated("中é😀", 5000);
  CHECK(read("<p>" + words) == words);
}

TEST_CASE("a page that nests without end gives its start, and says that it is one") {
  const auto page = readable_html("<p>start</p>" + repeated("<div><b>", 100'000) + "end", "http://a.test/");
  CHECK(page.text == "start");
  CHECK_FALSE(page.complete);
}

}  // namespace
}  // namespace foregone::fetch
