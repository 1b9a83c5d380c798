// Characters, words, lines, or one letter, in quoted text.
#include <utf8proc.h>
#include <algorithm>

#include "../grammar/question.hpp"
#include "host/base/text.hpp"

namespace foregone::fast_path {
namespace {

/// What is counted: `c`haracters, `w`ords, `l`ines, `a`lphabetic letters or `h`an characters.
struct Thing {
  char kind = 0;
};

bool read(Cursor& in, Thing& thing) {
  thing.kind = in.take("(characters|character|chars|字符)") ? 'c'
               : in.take("(words|word|单词|词)")            ? 'w'
               : in.take("(lines|line|行)")                 ? 'l'
               : in.take("(letters|letter|字母)")           ? 'a'
               : in.take("(汉字|字)")                       ? 'h'
                                                            : '\0';
  return thing.kind != 0;
}

struct Letter {
  char letter = 0;
};

bool read(Cursor& in, Letter& one) {
  one.letter = in.peek();
  return is_letter(one.letter) && in.take_literal(in.text.substr(in.at, 1));
}

/// The code points of `text`; nothing if some join into one character on screen, which makes two counts.
std::optional<std::u32string> characters(std::string_view text) {
  std::u32string all;
  utf8proc_int32_t state = 0;
  for (utf8proc_int32_t code = 0; !text.empty(); all += static_cast<char32_t>(code)) {
    const auto size =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
    if (size <= 0) return std::nullopt;
    if (!all.empty() && !utf8proc_grapheme_break_stateful(static_cast<int>(all.back()), code, &state))
      return std::nullopt;
    text.remove_prefix(size);
  }
  return all;
}

/// Whether the user may mean a file of this name, or what the escapes in it stand for.
bool stands_for_something(std::string_view text) {
  const auto dot = text.rfind('.');
  const bool has_extension = dot != text.npos && dot + 1 < text.size() && is_letter(text[dot + 1]);
  const bool shouted =
      text.size() > 5 && std::ranges::all_of(text, [](char c) { return c >= 'A' && c <= 'Z'; });
  return has_extension || shouted || text.ends_with("file") || text.find_first_of("\\/$") != text.npos;
}

/// "War and Peace": the work is meant, not its name.
bool may_be_a_title(std::string_view text) {
  const auto capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto words = split(text, ' ');
  return words.size() > 2 && capital(text.front()) && is_letter(text.back()) &&
         capital(words.back().front()) &&
         std::ranges::all_of(words, [&](auto word) { return word.size() <= 3 || capital(word.front()); });
}

std::optional<std::size_t> count(char kind, std::string_view text) {
  if (kind == 'l') return text.contains('\n') ? std::optional(lines_of(text).size()) : std::nullopt;
  const auto all = characters(text);
  if (!all) return std::nullopt;
  const auto is_han = [](char32_t c) { return c >= U'一' && c <= U'鿿'; };
  if (kind == 'c' || (kind == 'h' && std::ranges::all_of(*all, is_han))) return all->size();
  if (kind == 'h' || all->size() != text.size()) return std::nullopt;
  if (kind == 'a') return std::ranges::count_if(text, is_letter);
  std::size_t words = 0;
  for (const auto line : lines_of(text)) {
    for (const auto word : split(line, ' ')) {
      if (word.empty()) continue;
      // Is a lone dash a word? Are two that a tab joins?
      if (word.contains('\t') ||
          std::ranges::none_of(word, [](char c) { return is_letter(c) || is_digit(c); }))
        return std::nullopt;
      ++words;
    }
  }
  return words > 1 ? std::optional(words) : std::nullopt;
}

}  // namespace

Reply match_counts(const Question& question) {
  const auto text = question.quotation();
  if (text.empty() || stands_for_something(text)) return std::nullopt;
  Letter one;
  if (question.is(
          {"how many [times does] [the] [letter] {0} [' s] [are there|are|appear|occur] in [the word] \"",
           "[单词] \" [里|中] 有 (几|多少) 个 [字母] {0}"},
          one)) {
    const auto times = std::ranges::count(ascii_lower(text), one.letter);
    return question.answer(std::to_string(times), "The text \"{}\" has {} × {}, in either case",
                           "文本“{}”里有 {} 个 {}（不分大小写）", text, times, one.letter);
  }
  Thing thing{'c'};
  if (!question.is(
          {"how long is the string \"", "length of [the] [string|text|word] \"", "[字符串] \" 的长度"}) &&
      !question.is({"how many {0} [are there|are] in [the] [string|text|word|sentence|phrase] [:] \"",
                    "(count [the] [number of]|number of) {0} in [the] [string|text|word] [:] \"",
                    "how many {0} does [the] [string|text|word|sentence|phrase] \" (have|contain)",
                    "{0} count (of|for|:) \"", "count [the] {0} : \"",
                    "[字符串] \" [这句话] [里|中] [一共|共] 有 (几|多少) [个] {0}", "[统计] \" 的 {0} 数"},
                   thing))
    return std::nullopt;
  if (may_be_a_title(text) && !question.text().contains("string") && !question.text().contains("sentence"))
    return std::nullopt;
  const auto found = count(thing.kind, text);
  if (!found) return std::nullopt;
  constexpr std::array kEnglish{"character", "word", "line", "letter", "character"};
  constexpr std::array kChinese{"个字符", "个单词", "行", "个字母", "个字"};
  const auto kind = std::string_view("cwlah").find(thing.kind);
  return question.answer(std::to_string(*found), "The text \"{}\" has {}", "文本“{0}”有 {2} {3}", text,
                         counted(*found, kEnglish.at(kind)), *found, kChinese.at(kind));
}

}  // namespace foregone::fast_path
