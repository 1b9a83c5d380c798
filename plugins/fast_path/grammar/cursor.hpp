// The grammar's patterns, which are read as they stand: nothing is compiled.
//
//   words 词    literal text, in lower case; spaces between literals are free
//   (a|b)       one of them         [a|b]   one of them, or nothing
//   {0}         a slot: whatever `read(Cursor&, T&)` takes for the first target
//   \(          the character itself
#pragma once

#include <span>
#include <string_view>

namespace foregone::fast_path {

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
constexpr bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
constexpr bool is_pattern_syntax(char c) {
  return c == ' ' || c == '(' || c == ')' || c == '[' || c == ']' || c == '|' || c == '{' || c == '\\';
}

struct Slot;

/// A place in a normalised prompt. What fails to take leaves it where it was.
struct Cursor {
  std::string_view text;   ///< In lower case.
  std::string_view cased;  ///< The same, as typed.
  std::size_t at = 0;

  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at + ahead < text.size() ? text[at + ahead] : '\0';
  }
  /// Returns whether there was a space.
  bool skip_space();
  /// Takes `literal`, unless that would split a word.
  bool take_literal(std::string_view literal);
  /// Takes the first reading of `pattern` that fits; with `to_end`, the first that leaves nothing.
  bool take(std::string_view pattern, std::span<const Slot> slots = {}, bool to_end = false);
  /// The text, as typed, from `start` to here.
  [[nodiscard]] std::string_view since(std::size_t start) const;
};

struct Slot {
  template <class T>
  explicit Slot(T* target)
      : target(target), fill([](Cursor& in, void* into) { return read(in, *static_cast<T*>(into)); }) {}
  void* target;
  bool (*fill)(Cursor&, void*);
};

/// A pattern for a whole question. Its longest required literal lets most prompts pass it by unread.
struct Pattern {
  consteval Pattern(const char* source) : text(source) {
    int depth = 0;
    for (std::size_t at = 0, start = 0; at <= text.size(); ++at) {
      if (at < text.size() && !is_pattern_syntax(text[at])) continue;
      if (depth == 0 && at - start > required.size()) required = text.substr(start, at - start);
      const char syntax = at < text.size() ? text[at] : ' ';
      if (syntax == '(' || syntax == '[') ++depth;
      if (syntax == ')' || syntax == ']') --depth;
      if (syntax == '\\') at += 1;
      if (syntax == '{') at += 2;
      start = at + 1;
    }
  }
  std::string_view text;
  std::string_view required;
};

}  // namespace foregone::fast_path
