#include "host/base/text.hpp"

#include <doctest/doctest.h>

using namespace foregone;

TEST_CASE("invalid bytes become replacement characters, and valid ones stay") {
  CHECK(valid_utf8("a\xFF好\xE5\xA5") == "a\uFFFD好\uFFFD\uFFFD");
}

TEST_CASE("printable text holds nothing that drives a terminal") {
  CHECK(printable("\x1b[31mred\x1b[0m\r\n\tnext") == "red\n\tnext");
  CHECK(printable("a\x1b]52;c;c2VjcmV0\ab\x1b]0;title\x1b\\c") == "abc");
  CHECK(printable("a\xC2\x9B"
                  "b\b\x1b") == "ab");
  CHECK(printable("\x1b]never closed\nstill here") == "\nstill here");
}

TEST_CASE("a long text is cut to one line between characters") {
  CHECK(one_line(" 你好\n世界 ", 8) == "你好 …");
}
