#include "cursor.hpp"

#include "host/base/text.hpp"

namespace foregone::fast_path {
namespace {

constexpr auto kPunctuates = [] {
  std::array<bool, 256> table{};
  for (const unsigned char c : std::string_view("\\([|])")) table[c] = true;
  return table;
}();

/// The `|` or closing bracket that ends the alternative in which `at` stands.
std::size_t alternative_end(std::string_view pattern, std::size_t at) {
  for (int depth = 0;; ++at) {
    while (!kPunctuates[static_cast<unsigned char>(pattern[at])]) ++at;
    const char c = pattern[at];
    if (c == '\\') ++at;
    if (c == '(' || c == '[') ++depth;
    const bool closes = c == ')' || c == ']';
    if ((closes || c == '|') && depth == 0) return at;
    if (closes) --depth;
  }
}

struct Walk {
  std::string_view pattern;
  std::span<const Slot> slots;
  bool to_end;

  /// Tries each alternative of the group that opens at `at`, each with the rest of the pattern after it.
  bool branch(std::size_t at, Cursor& in) const {
    const auto start = in.at;
    do {
      if (from(at + 1, in)) return true;
      in.at = start;
      at = alternative_end(pattern, at + 1);
    } while (pattern[at] == '|');
    return pattern[at] == ']' && from(at + 1, in);
  }

  bool from(std::size_t at, Cursor& in) const {
    while (at < pattern.size()) {
      const char c = pattern[at];
      if (c == '(' || c == '[') return branch(at, in);
      if (c == '|') {
        at = alternative_end(pattern, at + 1);
      } else if (c == '{') {
        const auto& slot = slots[pattern[at + 1] - '0'];
        in.skip_space();
        if (!slot.fill(in, slot.target)) return false;
        at += 3;
      } else if (c == '\\') {
        if (!in.take_literal(pattern.substr(at + 1, 1))) return false;
        at += 2;
      } else if (is_pattern_syntax(c)) {
        ++at;
      } else {
        if (c != in.peek(in.peek() == ' ' ? 1 : 0)) return false;
        const auto start = at;
        while (at < pattern.size() && !is_pattern_syntax(pattern[at])) ++at;
        if (!in.take_literal(pattern.substr(start, at - start))) return false;
      }
    }
    return !to_end || in.at == in.text.size();
  }
};

}  // namespace

bool Cursor::skip_space() {
  const bool spaced = peek() == ' ';
  if (spaced) ++at;
  return spaced;
}

bool Cursor::take_literal(std::string_view literal) {
  const std::size_t gap = peek() == ' ' ? 1 : 0;
  if (peek(gap) != literal.front() || !text.substr(at + gap).starts_with(literal)) return false;
  if (is_letter(literal.back()) && is_letter(peek(gap + literal.size()))) return false;
  at += gap + literal.size();
  return true;
}

bool Cursor::take(std::string_view pattern, std::span<const Slot> slots, bool to_end) {
  const auto start = at;
  if (Walk{pattern, slots, to_end}.from(0, *this)) return true;
  at = start;
  return false;
}

std::string_view Cursor::since(std::size_t start) const {
  return trim(cased.substr(start, at - start));
}

}  // namespace foregone::fast_path
