#include "plugins/acp/content.hpp"

#include <doctest/doctest.h>

namespace foregone::acp {
namespace {

TEST_CASE("each hunk of a diff becomes its text before and after") {
  const auto* diff =
      "--- a/f\n+++ b/f\n"
      "@@ -1,2 +1,2 @@\n same\n--- old\n+++ new\n"
      "@@ -9 +9 @@\n-last\n\\ No newline at end of file\n+last\r\n";
  CHECK(json_text(diff_content(diff, "/f")) ==
        R"([{"type":"diff","path":"/f","newText":"same\n++ new\n","oldText":"same\n-- old\n"},)"
        R"({"type":"diff","path":"/f","newText":"last\r\n","oldText":"last"}])");
}

TEST_CASE("text cannot close the code block that it is shown in") {
  CHECK(fenced("plain") == "```\nplain\n```");
  CHECK(fenced("````\n![](x)\n") == "`````\n````\n![](x)\n`````");
}

}  // namespace
}  // namespace foregone::acp
