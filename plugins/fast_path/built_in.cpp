#include "built_in.hpp"

#include "grammar/question.hpp"

namespace foregone::fast_path {

#define MATCHER(name) Reply match_##name(const Question& question);
#include "matchers.inc"
#undef MATCHER

namespace {

struct Matcher {
  std::string_view name;
  Reply (*match)(const Question&);
};

#define MATCHER(name) Matcher{#name, match_##name},
constexpr std::array kMatchers{
#include "matchers.inc"
};
#undef MATCHER

}  // namespace

std::optional<Detection> match_built_in(std::string_view prompt, std::time_t now, bool questions_only) {
  if (prompt.size() > kLongestPrompt) return std::nullopt;
  const Question question(prompt, now);
  if (questions_only && !question.asks()) return std::nullopt;
  for (const auto& matcher : kMatchers) {
    if (auto reply = matcher.match(question))
      return Detection{std::string(matcher.name), std::move(reply->value), std::move(reply->text)};
  }
  return std::nullopt;
}

std::vector<std::string_view> built_in_names() {
  std::vector<std::string_view> names;
  for (const auto& matcher : kMatchers) names.push_back(matcher.name);
  return names;
}

}  // namespace foregone::fast_path
