#include "plugins/files/replacer.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "plugins/files/line_ends.hpp"

namespace foregone::files {
namespace {

std::string text_of(const std::vector<std::string>& parts, std::size_t least, std::size_t most) {
  std::string text;
  for (auto count = *rc::gen::inRange(least, most); count > 0; --count) text += *rc::gen::elementOf(parts);
  return text;
}

std::string replace_in_pieces(Replacer& replacer, std::string_view file, std::size_t piece) {
  std::string output;
  std::string window;
  do {
    window += file.substr(0, piece);
    file.remove_prefix(std::min(piece, file.size()));
    const auto step = replacer.feed(window, file.empty());
    output += step.output;
    window.erase(0, step.consumed);
  } while (!file.empty());
  return output;
}

TEST_CASE("replacing piece by piece equals replacing in the whole text, line ends aside") {
  CHECK(rc::check([] {
    const auto file = text_of({"a", "b", "\n", "\r\n"}, 0, 120);
    const auto old_text = text_of({"a", "b", "\n"}, 1, 4);
    const auto new_text = text_of({"a", "c", "\n"}, 0, 5);
    auto expected = with_lf(file);
    std::size_t matches = 0;
    for (auto at = expected.find(old_text); at != std::string::npos;
         at = expected.find(old_text, at + new_text.size())) {
      expected.replace(at, old_text.size(), new_text);
      ++matches;
    }
    Replacer replacer(old_text, new_text);
    RC_ASSERT(with_lf(replace_in_pieces(replacer, file, *rc::gen::inRange(1, 40))) == expected);
    RC_ASSERT(replacer.matches() == matches);
  }));
}

TEST_CASE("replacing text by itself keeps every line end") {
  CHECK(rc::check([] {
    const auto file = text_of({"a", "b", "\n", "\r\n"}, 0, 120);
    const auto text = text_of({"a", "b", "\n"}, 1, 4);
    Replacer replacer(text, text);
    RC_ASSERT(replace_in_pieces(replacer, file, *rc::gen::inRange(1, 40)) == file);
  }));
}

}  // namespace
}  // namespace foregone::files
