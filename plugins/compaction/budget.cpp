#include "budget.hpp"

#include <array>

#include "host/base/text.hpp"

namespace foregone::compaction {
namespace {

struct Family {
  std::string_view in_name;
  Budget budget;
};

/// The first that fits counts. A window is the most input that the family's smallest member takes.
constexpr std::array kFamilies{
    Family{"script/", {10'000'000, 0.0}},
    Family{"ollama/", {32'000, 0.0}},
    Family{"deepseek-flash", {1'000'000, 0.02}},
    Family{"deepseek-v4", {1'000'000, 0.02}},
    Family{"claude", {200'000, 0.1}},
    Family{"gemini", {1'000'000, 0.1}},
    Family{"gpt-4.1", {1'000'000, 0.25}},
    Family{"gpt-4o", {128'000, 0.5}},
    Family{"gpt-5", {272'000, 0.1}},
    Family{"", {128'000, 0.1}},
};

}  // namespace

Budget budget_of(std::string_view model) {
  const auto name = ascii_lower(model);
  return std::ranges::find_if(kFamilies, [&](const Family& one) { return name.contains(one.in_name); })
      ->budget;
}

}  // namespace foregone::compaction
