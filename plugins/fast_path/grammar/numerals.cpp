#include "numerals.hpp"

#include <algorithm>
#include <array>

namespace foregone::fast_path {
namespace {

struct Word {
  std::string_view text;
  std::int64_t worth;
};

constexpr auto kOnes = std::to_array<Word>({{"one", 1},
                                            {"two", 2},
                                            {"three", 3},
                                            {"four", 4},
                                            {"five", 5},
                                            {"six", 6},
                                            {"seven", 7},
                                            {"eight", 8},
                                            {"nine", 9}});
constexpr auto kTeens = std::to_array<Word>({{"ten", 10},
                                             {"eleven", 11},
                                             {"twelve", 12},
                                             {"thirteen", 13},
                                             {"fourteen", 14},
                                             {"fifteen", 15},
                                             {"sixteen", 16},
                                             {"seventeen", 17},
                                             {"eighteen", 18},
                                             {"nineteen", 19}});
constexpr auto kTens = std::to_array<Word>({{"twenty", 20},
                                            {"thirty", 30},
                                            {"forty", 40},
                                            {"fifty", 50},
                                            {"sixty", 60},
                                            {"seventy", 70},
                                            {"eighty", 80},
                                            {"ninety", 90}});
constexpr auto kScales = std::to_array<Word>({{"thousand", 1'000},
                                              {"million", 1'000'000},
                                              {"billion", 1'000'000'000},
                                              {"trillion", 1'000'000'000'000}});
constexpr auto kOrdinals = std::to_array<Word>(
    {{"half", 2},       {"halve", 2},       {"third", 3},        {"quarter", 4},     {"fourth", 4},
     {"fifth", 5},      {"sixth", 6},       {"seventh", 7},      {"eighth", 8},      {"ninth", 9},
     {"tenth", 10},     {"eleventh", 11},   {"twelfth", 12},     {"thirteenth", 13}, {"fourteenth", 14},
     {"fifteenth", 15}, {"sixteenth", 16},  {"seventeenth", 17}, {"eighteenth", 18}, {"nineteenth", 19},
     {"twentieth", 20}, {"hundredth", 100}, {"thousandth", 1000}});
constexpr auto kHanDigits = std::to_array<Word>({{"一", 1},
                                                 {"二", 2},
                                                 {"两", 2},
                                                 {"三", 3},
                                                 {"四", 4},
                                                 {"五", 5},
                                                 {"六", 6},
                                                 {"七", 7},
                                                 {"八", 8},
                                                 {"九", 9}});
constexpr auto kHanPlaces = std::to_array<Word>({{"千", 1000}, {"百", 100}, {"十", 10}});
constexpr auto kHanScales =
    std::to_array<Word>({{"万亿", 1'000'000'000'000}, {"亿", 100'000'000}, {"万", 10'000}});

/// The worth of the word that stands here; 0 if none does.
std::int64_t take_word(Cursor& in, std::span<const Word> words) {
  const char next = in.peek(in.peek() == ' ' ? 1 : 0);
  for (const auto& word : words) {
    if (word.text.front() == next && in.take_literal(word.text)) return word.worth;
  }
  return 0;
}

std::int64_t english_below_hundred(Cursor& in) {
  if (const auto tens = take_word(in, kTens)) {
    auto after = in;
    if (after.peek() == '-') ++after.at;
    const auto ones = take_word(after, kOnes);
    if (ones != 0) in = after;
    return tens + ones;
  }
  const auto teen = take_word(in, kTeens);
  return teen != 0 ? teen : take_word(in, kOnes);
}

/// "and" is never part of a number, and "one hundred and five" is none: it could be a list of two.
Number english_words(Cursor& in) {
  if (in.take_literal("zero")) return 0;
  std::int64_t total = 0;
  for (auto last_scale = INT64_MAX; last_scale > 1;) {
    auto group = english_below_hundred(in);
    if (group == 0) break;
    if (in.take_literal("hundred")) group = group * 100 + english_below_hundred(in);
    const auto scale = std::max<std::int64_t>(1, take_word(in, kScales));
    if (scale >= last_scale) return {};
    total += group * scale;
    last_scale = scale;
  }
  if (total == 0 || (total % 100 == 0 && Cursor(in).take_literal("and"))) return {};
  return total;
}

/// Below 10,000. Negative for a clipped form such as 三百五 or 三万五, whose last digit is not in the ones.
std::int64_t han_group(Cursor& in, bool after_scale) {
  std::int64_t total = 0;
  for (std::int64_t last_place = 10'000;;) {
    const bool gap = (after_scale || total > 0) && in.take_literal("零");
    const auto digit = take_word(in, kHanDigits);
    auto after = in;
    const bool kilo = Cursor(in).take("千 (米|克)");
    const auto place = kilo ? 0 : take_word(after, kHanPlaces);
    if (place == 0 || (digit == 0 && place != 10)) {
      const bool clipped = digit != 0 && !gap && last_place != 10 && (total > 0 || after_scale);
      return clipped || (gap && digit == 0) ? -1 : total + digit;
    }
    if (place >= last_place) return -1;
    in = after;
    total += std::max<std::int64_t>(digit, 1) * place;
    last_place = place;
  }
}

Number han_whole(Cursor& in) {
  if (in.take_literal("零")) return 0;
  std::int64_t total = 0;
  for (auto last_scale = INT64_MAX; last_scale > 1;) {
    const auto group = han_group(in, total > 0);
    if (group == 0) break;
    const auto scale = std::max<std::int64_t>(1, take_word(in, kHanScales));
    if (group < 0 || scale >= last_scale) return {};
    total += group * scale;
    last_scale = scale;
  }
  return total == 0 ? Number() : total;
}

Number han_words(Cursor& in) {
  auto whole = han_whole(in);
  auto after = in;
  if (!whole || !after.take_literal("点")) return whole;
  const auto places = take_han_digits(after);
  if (places.empty()) return whole;
  in = after;
  return whole + Number::parse("0." + places);
}

std::string_view take_digits(Cursor& in) {
  const auto start = in.at;
  while (is_digit(in.peek())) ++in.at;
  return in.text.substr(start, in.at - start);
}

bool at_thousands_comma(const Cursor& in) {
  return in.peek() == ',' && is_digit(in.peek(1)) && is_digit(in.peek(2)) && is_digit(in.peek(3)) &&
         !is_digit(in.peek(4));
}

Number prefixed_digits(Cursor& in) {
  const int base = in.peek(1) == 'x' ? 16 : in.peek(1) == 'o' ? 8 : 2;
  const auto start = in.at += 2;
  while (is_digit(in.peek()) || is_letter(in.peek())) ++in.at;
  return Number::parse(in.text.substr(start, in.at - start), base);
}

Number decimal_digits(Cursor& in, bool grouped) {
  if (in.peek() == '0' && std::string_view("xob").contains(in.peek(1))) return prefixed_digits(in);
  std::string digits(take_digits(in));
  if (digits.size() > 1 && digits.front() == '0') return {};
  grouped = grouped && !digits.empty() && digits.size() <= 3 && digits != "0";
  while (grouped && at_thousands_comma(in)) {
    ++in.at;
    digits += take_digits(in);
  }
  if (in.peek() == '.' && is_digit(in.peek(1))) {
    ++in.at;
    digits.append(".").append(take_digits(in));
  }
  auto number = Number::parse(digits);
  const bool sign = in.peek(1) == '-' || in.peek(1) == '+';
  if (in.peek() == 'e' && is_digit(in.peek(sign ? 2 : 1))) {
    const bool small = in.peek(1) == '-';
    in.at += sign ? 2 : 1;
    const auto scale = Number(10).pow(Number::parse(take_digits(in)));
    return small ? number / scale : number * scale;
  }
  for (const auto scales : {std::span<const Word>(kScales), std::span<const Word>(kHanScales)}) {
    if (const auto scale = take_word(in, scales)) return number * scale;
  }
  return number;
}

Number numeral(Cursor& in, bool grouped) {
  auto after = in;
  after.skip_space();
  const char first = after.peek();
  auto number = is_digit(first) || first == '.' ? decimal_digits(after, grouped)
                : is_letter(first)              ? english_words(after)
                                                : han_words(after);
  if (number) in = after;
  return number;
}

Number signed_fraction(Cursor& in, bool grouped) {
  const bool negative =
      in.peek() == '-' ? in.peek(1) != ' ' && in.take_literal("-") : in.take("(minus|negative|负|零下)");
  auto number = numeral(in, grouped);
  if (in.peek() == '/' && is_digit(in.peek(1))) {
    ++in.at;
    number = number / numeral(in, grouped);
  }
  return negative ? 0 - number : number;
}

}  // namespace

Number take_numeral(Cursor& in) {
  return numeral(in, true);
}

std::string take_han_digits(Cursor& in) {
  std::string digits;
  for (;;) {
    const auto digit = take_word(in, kHanDigits);
    if (digit == 0 && !in.take("(零|〇)")) return digits;
    digits += static_cast<char>('0' + digit);
  }
}

Number take_ordinal(Cursor& in) {
  auto after = in;
  after.skip_space();
  const auto start = after.at;
  while (is_letter(after.peek())) ++after.at;
  auto word = in.text.substr(start, after.at - start);
  if (word.ends_with('s')) word.remove_suffix(1);
  const auto* found = std::ranges::find(kOrdinals, word, &Word::text);
  if (found == kOrdinals.end()) return {};
  in = after;
  return found->worth;
}

bool may_be_versions(std::string_view text) {
  bool one_place = false;
  bool needless_zero = false;
  for (Cursor in{text, text}; in.at < text.size();) {
    if (text[in.at++] != '.') continue;
    const auto places = take_digits(in);
    one_place = one_place || places.size() == 1;
    needless_zero = needless_zero || (places.size() == 2 && places.back() == '0');
  }
  return one_place && needless_zero;
}

bool read(Cursor& in, Number& number) {
  number = signed_fraction(in, true);
  return static_cast<bool>(number);
}

bool read(Cursor& in, List& list) {
  list.items.clear();
  const std::string_view closing = in.take_literal("[") ? "]" : in.take_literal("(") ? ")" : "";
  const auto start = in.at;
  bool maybe_thousands = false;
  bool only_tight_commas = true;
  bool bare_spaces = false;
  for (auto next = in;;) {
    next.skip_space();
    const auto gap = in.text.substr(in.at, next.at - in.at);
    auto item = signed_fraction(next, false);
    if (!item) break;
    if (!list.items.empty()) {
      if (gap.empty()) return false;
      maybe_thousands = maybe_thousands || at_thousands_comma(in);
      only_tight_commas = only_tight_commas && gap == ",";
      bare_spaces = bare_spaces || gap == " ";
    }
    list.items.push_back(std::move(item));
    in = next;
    next.take("[,] [and|or|和|与|跟|及]");
  }
  // "1,200 and 5" may be two numbers or three; "1 1/2" and "twenty five" may be one or two.
  const auto has_words = std::ranges::any_of(in.since(start), is_letter);
  if ((maybe_thousands && !only_tight_commas) || may_be_versions(in.since(start))) return false;
  if (bare_spaces && (has_words || in.since(start).contains('/') || in.since(start).contains(',')))
    return false;
  return list.items.size() > 1 && (closing.empty() || in.take_literal(closing));
}

std::string List::str() const {
  std::string text;
  for (const auto& item : items) text.append(text.empty() ? "" : ", ").append(item.str());
  return text;
}

}  // namespace foregone::fast_path
