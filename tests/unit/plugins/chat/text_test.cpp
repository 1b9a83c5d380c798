#include <doctest/doctest.h>

#include "host/base/text.hpp"
#include "plugins/chat/approval.hpp"
#include "plugins/chat/pastes.hpp"
#include "plugins/chat/prose.hpp"

using namespace foregone;
using namespace foregone::chat;

namespace {

/// Each byte with its style, so that it does not matter where spans end.
using Cells = std::vector<std::pair<Style, char>>;

Cells cells_of(std::string_view reply, std::size_t piece) {
  Cells cells;
  const auto add = [&](const std::vector<Span>& spans) {
    for (const auto& span : spans) {
      for (const char byte : span.text) cells.emplace_back(span.style, byte);
    }
  };
  Prose prose;
  for (std::size_t at = 0; at < reply.size(); at += piece) add(prose.feed(reply.substr(at, piece)));
  add(prose.finish());
  return cells;
}

}  // namespace

TEST_CASE("a reply looks the same wherever the stream splits it") {
  const std::string reply =
      "# 标题\n\x1b[31ma **b** `c`\x1b]0;title\a 🦊\r\n```c\nx **= 2\n```\n\xC2\x9B"
      "2J**";
  const auto whole = cells_of(reply, reply.size());
  std::string text;
  for (const auto& cell : whole) text += cell.second;
  CHECK(text == printable(reply));
  CHECK(whole[text.find('b')].first == Style::bold);
  CHECK(whole[text.find('x')].first == Style::cyan);
  for (std::size_t piece = 1; piece < reply.size(); ++piece) CHECK((cells_of(reply, piece) == whole));
}

TEST_CASE("only a plain yes is consent") {
  CHECK(parse_answer(" Y ", false)->choice == Approval::Choice::once);
  CHECK(parse_answer("s", true)->choice == Approval::Choice::session);
  CHECK(parse_answer("no, use make", true)->reason == "use make");
  for (const auto* typed : {"", "s", "yes but later", "yesterday", "a test first"})
    CHECK_FALSE(parse_answer(typed, false).has_value());
}

TEST_CASE("an approval spells out what a terminal would hide") {
  const auto lines = argument_lines(R"({"command":"ls\rrm x\n\u202eb","timeout":5})");
  REQUIRE(lines.size() == 3);
  CHECK(lines[0].text == R"($ ls\x0drm x)");
  CHECK(lines[1].text == R"($ \xe2\x80\xaeb)");
  CHECK(lines[2].text == "timeout: 5");
}

TEST_CASE("a paste has LF line ends, and a label inside one stays text") {
  Pastes pastes;
  CHECK(pastes.admit("a\r\nb\rc\r") == "a\nb\nc\n");
  const auto first = pastes.admit(std::string(700, 'x'));
  const auto second = pastes.admit(first + std::string(700, 'y'));
  CHECK(pastes.expand("see " + second) == "see " + first + std::string(700, 'y'));
}
