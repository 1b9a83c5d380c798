#include "question.hpp"

#include <utf8proc.h>
#include <algorithm>

#include "host/base/text.hpp"

namespace foregone::fast_path {
namespace {

using Pair = std::pair<std::string_view, std::string_view>;
constexpr auto npos = std::string_view::npos;

/// The plain spelling of a character that has one. A Chinese comma never groups thousands, hence its space.
std::string_view plain_form(char32_t character) {
  switch (character) {
    case U'，':
    case U'、':
      return ", ";
    case U'。':
      return ".";
    case U'×':
    case U'✕':
      return " x ";
    case U'÷':
      return " ÷ ";
    case U'−':
      return "-";
    case U'’':
      return "'";
    case U'µ':
    case U'μ':
      return "u";
    case U'℃':
      return "°C";
    case U'℉':
      return "°F";
    case U'→':
      return "->";
    case U'≤':
      return "<=";
    case U'≥':
      return ">=";
    case U'≠':
      return "!=";
    case U'\t':
    case U'\r':
    case U'\u00a0':
    case U'\u3000':
      return " ";
    default:
      return "";
  }
}

/// The simplified form of a traditional character that the grammar uses; else empty.
std::string_view simplified_form(char32_t character) {
  constexpr std::u32string_view kTraditional =
      U"於幾個麼數進轉換請問計減閏萬億兩嗎幫質餘約從與為號時間現點後華攝鐘週結謝較";
  constexpr std::string_view kSimplified =
      "于几个么数进转换请问计减闰万亿两吗帮质余约从与为号时间现点后华摄钟周结谢较";
  static_assert(kSimplified.size() == 3 * kTraditional.size());
  const auto at = kTraditional.find(character);
  return at == npos ? "" : kSimplified.substr(3 * at, 3);
}

struct Quoted {
  std::string_view before;
  std::string_view inside;
  std::string_view after;
};

std::optional<Quoted> first_quotation(std::string_view prompt) {
  constexpr std::array<Pair, 6> kMarks{
      {{"\"", "\""}, {"“", "”"}, {"「", "」"}, {"‘", "’"}, {"＂", "＂"}, {"'", "'"}}};
  for (const auto& [opening, closing] : kMarks) {
    auto open = prompt.find(opening);
    // After a letter it is an apostrophe.
    while (open != npos && open > 0 && is_letter(prompt[open - 1])) open = prompt.find(opening, open + 1);
    if (open == npos) continue;
    const auto rest = prompt.substr(open + opening.size());
    const auto close = rest.find(closing);
    if (close != npos)
      return Quoted{prompt.substr(0, open), rest.substr(0, close), rest.substr(close + closing.size())};
  }
  return std::nullopt;
}

}  // namespace

Question::Question(std::string_view prompt, std::time_t now) : now_(now) {
  prompt = trim(prompt);
  cased_.reserve(prompt.size());
  if (const auto quoted = first_quotation(prompt)) {
    quotation_ = quoted->inside;
    normalise(quoted->before);
    cased_ += '"';
    prompt = quoted->after;
  }
  normalise(prompt);
  text_ = ascii_lower(cased_);
  set_aside_ending();
  set_aside_opening();
  fingerprint_.add(text_);
}

void Question::normalise(std::string_view part) {
  constexpr char32_t kFullWidthShift = U'！' - U'!';
  const auto put = [&](char c) {
    if (c != ' ' || (!cased_.empty() && cased_.back() != ' ')) cased_ += c;
  };
  while (!part.empty()) {
    if (part.front() >= ' ' && part.front() <= '~') {
      put(part.front());
      part.remove_prefix(1);
      continue;
    }
    utf8proc_int32_t code = 0;
    const auto size = std::max<utf8proc_ssize_t>(
        1, utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(part.data()), std::ssize(part), &code));
    const auto character = static_cast<char32_t>(code);
    chinese_ = chinese_ || (character >= U'一' && character <= U'鿿');
    if (const auto plain = plain_form(character); !plain.empty()) {
      std::ranges::for_each(plain, put);
    } else if (character >= U'！' && character <= U'～') {
      put(static_cast<char>(character - kFullWidthShift));
    } else {
      const auto simplified = simplified_form(character);
      cased_ += simplified.empty() ? part.substr(0, size) : simplified;
    }
    part.remove_prefix(size);
  }
}

void Question::set_aside_ending() {
  const auto drop = [&](std::initializer_list<std::string_view> endings) {
    const auto* found = std::ranges::find_if(endings, [&](auto ending) { return text_.ends_with(ending); });
    if (found != endings.end()) text_.resize(text_.size() - found->size());
    if (text_.ends_with(' ')) text_.pop_back();
    return found != endings.end();
  };
  drop({" "});
  asks_ = drop({"??", "?"});
  if (!asks_) drop({"."});
  if (text_.ends_with("? thanks")) drop({"thanks"});
  drop({", please", " please", ", thanks", ", thank you", ", 谢谢", "谢谢"});
  asks_ = drop({"?"}) || asks_;
  drop({" for me"});
  asks_ = drop({"吗", "呢", "啊", "呀"}) || asks_ || text_.contains("多少") || text_.contains("几") ||
          text_.contains("哪");
  if (text_.contains("what does")) drop({" equal"});
  if (text_.contains("tell me what")) drop({" is"});
  may_want_meaning_ = text_.ends_with("是什么");
  wants_result_ =
      drop({"=", " equals", " equals what", " equal to", "等于啥", " is what", " is how much", "等于多少",
            "等于几", "是多少", "是几", "为多少", "得多少", "得几", "是什么", "等于"});
  if (wants_result_ && drop({"的值", "的结果", "结果", ","})) may_want_meaning_ = false;
}

void Question::set_aside_opening() {
  Cursor in{text_, cased_};
  in.take("(hey|hi|hello|quick question|你好|您好) [,|:|!]");
  in.take("[(can|could|would) you] [please [,]|pls]");
  in.take("[请问 [一下]|请你|请|麻烦 [你]] [[[你] (能不能|能|可以)] (帮我|帮忙|告诉我)] [,] [判断 [一下]]");
  start_ = in.at;
  wants_result_ = in.take(
                      "(what (is|are|does)|what's|whats|how much is|calculate|calc|compute|evaluate|work "
                      "out|solve|tell me what|(find|determine|give me|tell me) "
                      "the|计算一下|计算下|计算|算一下|算下|算一算|算算|算出|算|求出|求|找出) [:]") ||
                  wants_result_;
  in.take("[the] [(value|result) of|answer to]");
  core_ = in.at;
  asks_ = asks_ || in.take("(convert|how many|what|which)");
}

bool Question::fits(std::size_t from, std::initializer_list<Pattern> patterns,
                    std::span<const Slot> slots) const {
  Cursor in{text_, cased_, from};
  return std::ranges::any_of(patterns, [&](const Pattern& pattern) {
    return fingerprint_.covers(pattern.required) && in.take(pattern.text, slots, true);
  });
}

}  // namespace foregone::fast_path
