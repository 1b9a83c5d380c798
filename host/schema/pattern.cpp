#include "host/schema/pattern.hpp"

#include <re2/re2.h>
#include <algorithm>
#include <optional>
#include <string>

#include "host/base/text.hpp"

namespace foregone::schema {
namespace {

// ECMAScript's \s and \S, as the inside of a class. Neither ends in a character that could start a range.
constexpr std::string_view kSpace = R"(\p{Zs}\x{feff}\x{2028}-\x{2029}\t-\r)";
constexpr std::string_view kNotSpace =
    R"(\x00-\x08\x0e-\x1f!-\x9f\xa1-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e})"
    R"(\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff})";
constexpr std::string_view kAnyCharacter = R"(\x00-\x{10ffff})";
constexpr std::size_t kQuotedBytes = 60;
// A match cannot be interrupted, and at worst takes bytes × instructions.
constexpr std::size_t kMaxMatchWork = 50'000'000;
constexpr std::size_t kMatchWorkInAStep = 1000;

bool consume(std::string_view& rest, std::string_view start) {
  if (!rest.starts_with(start)) return false;
  rest.remove_prefix(start.size());
  return true;
}

std::optional<std::string> consume_capture(std::string_view& rest, const RE2& start) {
  re2::StringPiece input(rest.data(), rest.size());
  std::string capture;
  if (!RE2::Consume(&input, start, &capture)) return std::nullopt;
  rest = {input.data(), input.size()};
  return capture;
}

/// Takes what follows a backslash from `rest`. Nothing if RE2 would give it another meaning.
std::optional<std::string> translate_escape(std::string_view& rest, bool in_class) {
  static const RE2 code_unit("u((?:[0-9a-cefA-CEF][[:xdigit:]]|[dD][0-7])[[:xdigit:]]{2})");
  static const RE2 code_point(R"(u\{([[:xdigit:]]+)\})");
  static const RE2 control("c([A-Za-z])");
  static const RE2 shared_meaning(R"(([dDwWbBfnrtvpPxAz]|[[:punct:] ]))");
  if (consume(rest, "s")) return in_class ? std::string(kSpace) : fmt::format("[{}]", kSpace);
  if (consume(rest, "S")) return in_class ? std::string(kNotSpace) : fmt::format("[{}]", kNotSpace);
  if (in_class && consume(rest, "b")) return R"(\x08)";
  if (consume(rest, "p{Letter}")) return R"(\pL)";
  if (consume(rest, "0")) return R"(\0)";
  for (const auto* form : {&code_unit, &code_point}) {
    if (const auto hex = consume_capture(rest, *form)) return fmt::format("\\x{{{}}}", *hex);
  }
  if (const auto letter = consume_capture(rest, control))
    return fmt::format("\\x{:02x}", letter->front() % 32);
  if (const auto same = consume_capture(rest, shared_meaning)) return "\\" + *same;
  return std::nullopt;
}

struct Translation {
  std::string expression;
  bool has_alternatives = false;  ///< A `|` outside any group.
};

/// Takes text from `rest` up to its end, or up to a `)` that closes nothing.
std::optional<Translation> translate(std::string_view& rest) {
  static const RE2 group_name(R"(\(\?<([\w$]+)>)");
  Translation out;
  bool in_class = false;
  int depth = 0;
  while (!rest.empty() && (in_class || depth > 0 || rest.front() != ')')) {
    if (consume(rest, "\\")) {
      const auto escape = translate_escape(rest, in_class);
      if (!escape) return std::nullopt;
      out.expression += *escape;
    } else if (in_class && consume(rest, "[")) {
      out.expression += R"(\[)";
    } else if (!in_class && consume(rest, ".")) {
      out.expression += R"([^\n\r\x{2028}\x{2029}])";
    } else if (!in_class && consume(rest, "[^]")) {
      out.expression += fmt::format("[{}]", kAnyCharacter);
    } else if (!in_class && consume(rest, "[]")) {
      out.expression += fmt::format("[^{}]", kAnyCharacter);
    } else if (!in_class && rest.starts_with("(?<") && consume_capture(rest, group_name)) {
      out.expression += '(';
      ++depth;
    } else {
      const char next = rest.front();
      rest.remove_prefix(1);
      out.expression += next;
      if (!in_class && next == '(') ++depth;
      if (!in_class && next == ')') --depth;
      if (!in_class && next == '|' && depth == 0) out.has_alternatives = true;
      in_class = in_class ? next != ']' : next == '[';
    }
  }
  return out;
}

}  // namespace

Pattern::Pattern(std::string_view source, Budget& budget) {
  const auto require = [source](bool holds) {
    if (!holds)
      throw CannotCheck("the pattern {} is broken or not supported", one_line(source, kQuotedBytes));
  };
  const auto add = [&](const std::string& expression, bool must_match) {
    conditions_.push_back({std::make_shared<RE2>(expression, RE2::Quiet), must_match});
    require(conditions_.back().expression->ok());
    budget.step(conditions_.back().expression->ProgramSize());
  };
  auto rest = source;
  const std::string anchor = consume(rest, "^") ? "^" : "";
  // RE2 has no look-ahead, but at the very start each one is just a further condition on the whole text.
  while (!anchor.empty() && (rest.starts_with("(?=") || rest.starts_with("(?!"))) {
    const bool must_match = rest[2] == '=';
    rest.remove_prefix(3);
    const auto ahead = translate(rest);
    require(ahead && consume(rest, ")") && rest.find_first_of("*+?{") != 0);
    add(fmt::format("^(?:{})", ahead->expression), must_match);
  }
  const auto body = translate(rest);
  require(body && rest.empty() && (conditions_.empty() || !body->has_alternatives));
  add(anchor + body->expression, true);
}

bool Pattern::found_in(std::string_view text, Budget& budget) const {
  return std::ranges::all_of(conditions_, [&](const Condition& condition) {
    const auto work = text.size() * condition.expression->ProgramSize();
    if (work > kMaxMatchWork) throw CannotCheck("a string is too long for its pattern");
    budget.step(1 + work / kMatchWorkInAStep);
    return RE2::PartialMatch({text.data(), text.size()}, *condition.expression) == condition.must_match;
  });
}

}  // namespace foregone::schema
