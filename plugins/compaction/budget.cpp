#include "budget.hpp"

#include <algorithm>
#include <array>

#include "host/base/text.hpp"

namespace foregone::compaction {
namespace {

struct Family {
  std::string_view in_name;
  Budget budget;
};

constexpr Budget kNewerClaude{1'000'000, 0.1, 1.25};
constexpr Budget kNewerGpt{272'000, 0.1, 1.25};
constexpr Budget kUnknown{128'000, 0.1};

/// The first that fits counts. A window is the most input that the family's smallest member takes.
constexpr std::array kFamilies{
    Family{"script/", {10'000'000, 0.0}},
    Family{"ollama/", {32'000, 0.0}},
    Family{"deepseek-flash", {1'000'000, 0.02}},
    Family{"deepseek-v4-flash", {1'000'000, 0.02}},
    Family{"deepseek-v4", {1'000'000, 0.01}},
    Family{"claude-fable-5", kNewerClaude},
    Family{"claude-opus-5", kNewerClaude},
    Family{"claude-opus-4-6", kNewerClaude},
    Family{"claude-opus-4-7", kNewerClaude},
    Family{"claude-opus-4-8", kNewerClaude},
    Family{"claude-sonnet-5", kNewerClaude},
    Family{"claude-sonnet-4-6", kNewerClaude},
    Family{"claude", {200'000, 0.1, 1.25}},
    Family{"gemini", {1'000'000, 0.1}},
    Family{"gpt-4.1", {1'000'000, 0.25}},
    Family{"gpt-4o", {128'000, 0.5}},
    Family{"-chat", kUnknown},
    Family{"-codex-spark", kUnknown},
    Family{"gpt-5.6", kNewerGpt},
    Family{"gpt-5", {272'000, 0.1}},
    Family{"gpt-6", kNewerGpt},
    Family{"", kUnknown},
};

}  // namespace

Budget budget_of(std::string_view model) {
  auto name = ascii_lower(model);
  // OpenRouter writes 4.6 where Anthropic writes 4-6.
  if (name.contains("claude")) std::ranges::replace(name, '.', '-');
  return std::ranges::find_if(kFamilies, [&](const Family& one) { return name.contains(one.in_name); })
      ->budget;
}

}  // namespace foregone::compaction
