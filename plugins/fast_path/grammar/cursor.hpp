// The grammar's patterns, which are read as they stand: nothing is compiled.
//
//   words 词    literal text, in lower case; spaces between literals are free
//   (a|b)       one of them         [a|b]   one of them, or nothing
//   {0}         a slot: whatever `read(Cursor&, T&)` takes for the first target
//   \(          the character itself
#pragma once

#include <array>
#include <cstdint>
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

/// Which pairs of bytes a text holds, folded into a few bits, and whether it goes beyond ASCII.
struct Fingerprint {
  std::array<std::uint64_t, 8> words{};

  constexpr void add(std::string_view text) {
    for (std::size_t at = 1; at < text.size(); ++at) {
      const unsigned second = static_cast<unsigned char>(text[at]);
      const unsigned bit = (static_cast<unsigned char>(text[at - 1]) * 37U + second) % 511U + 1;
      words[bit / 64] |= std::uint64_t{1} << bit % 64;
      words[0] |= second >> 7U;
    }
  }

  [[nodiscard]] constexpr bool covers(const Fingerprint& other) const {
    std::uint64_t missing = 0;
    for (std::size_t at = 0; at < words.size(); ++at) missing |= other.words[at] & ~words[at];
    return missing == 0;
  }
};

/// A pattern for a whole question. What all its readings have in common lets most prompts pass it by unread.
struct Pattern {
  consteval Pattern(const char* source) : text(source) {
    std::size_t at = 0;
    required = common_to_sequence(at);
  }
  std::string_view text;
  Fingerprint required;

 private:
  /// Reads to the end of the alternative in which `at` stands.
  constexpr Fingerprint common_to_sequence(std::size_t& at) const {
    Fingerprint all;
    while (at < text.size() && text[at] != '|' && text[at] != ')' && text[at] != ']') {
      const auto start = at;
      if (text[at] == '(' || text[at] == '[') {
        const auto group = common_to_group(at);
        for (std::size_t word = 0; text[start] == '(' && word < all.words.size(); ++word)
          all.words[word] |= group.words[word];
      } else if (is_pattern_syntax(text[at])) {
        at += text[at] == '{' ? 3 : text[at] == '\\' ? 2 : 1;
      } else {
        while (at < text.size() && !is_pattern_syntax(text[at])) ++at;
        all.add(text.substr(start, at - start));
      }
    }
    return all;
  }

  constexpr Fingerprint common_to_group(std::size_t& at) const {
    auto common = common_to_sequence(++at);
    while (text[at] == '|') {
      const auto next = common_to_sequence(++at);
      for (std::size_t word = 0; word < common.words.size(); ++word) common.words[word] &= next.words[word];
    }
    ++at;
    return common;
  }
};

}  // namespace foregone::fast_path
