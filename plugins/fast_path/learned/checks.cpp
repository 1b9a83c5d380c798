#include "checks.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "host/base/text.hpp"
#include "lua_box.hpp"
#include "trigger.hpp"

namespace foregone::fast_path {
namespace {

constexpr std::size_t kFewestAnswers = 4;
constexpr std::size_t kFewestNearMisses = 2;

/// Not even a trigger may match one of these, or ordinary work would pay for a process.
constexpr auto kOrdinary = std::to_array<std::string_view>({
    "yes",
    "2",
    "go on",
    "Thanks, that works.",
    "Run the tests",
    "Fix the failing test in parser.py",
    "What is this project about?",
    "What is a closure?",
    "What is error 137?",
    "What is new in version 3?",
    "Why does the build take 40 seconds?",
    "How many tests are failing?",
    "How many files changed in the last 3 commits?",
    "How do I undo 2 commits?",
    "Is port 8080 in use?",
    "Is 4 spaces the house style?",
    "Convert this file to TypeScript",
    "Convert 3 of the callbacks to promises",
    "Calculate the coverage of src/",
    "Count the lines in 'main.c'",
    "Reverse the last commit",
    "Sort the imports",
    "Add 2 more test cases",
    "Rename \"foo\" to \"bar\"",
    "Find \"TODO\" in the code",
    "Explain line 42",
    "Show me the first 10 lines of the log",
    "Set the timeout to 30",
    "Write a function that returns the 10th prime",
    "Translate the README into French",
    "Summarise issue 12",
    "继续",
    "运行测试",
    "这个函数是做什么的？",
    "把超时改成 30 秒",
    "第 12 行为什么报错？",
    "把这个文件转换成 Python",
    "有多少个测试失败了？",
    "写一个计算前 10 项的函数",
});

/// A prompt that the detector answers, turned into a request for something more.
std::vector<std::string> enlarged(std::string_view prompt) {
  return {fmt::format("{} Then commit the result.", prompt),
          fmt::format("{} and save it to notes.txt", prompt),
          fmt::format("Write a unit test for: {}", prompt), fmt::format("{}，然后写进文档", prompt)};
}

Result<void> has_enough_tests(const Detector& detector) {
  std::set<std::string_view> answered;
  std::set<std::string_view> values;
  std::set<std::string_view> near_misses;
  for (const auto& test : detector.tests) {
    (test.value ? answered : near_misses).insert(test.prompt);
    if (test.value) values.insert(*test.value);
  }
  if (answered.size() >= kFewestAnswers && values.size() > 1 && near_misses.size() >= kFewestNearMisses)
    return {};
  return failure("it has too few tests: it needs {} answers, not all alike, and {} near misses",
                 kFewestAnswers, kFewestNearMisses);
}

std::unexpected<std::string> mismatch(const DetectorTest& test, const std::optional<std::string>& got) {
  const auto shown = [](const std::optional<std::string>& text) {
    return text ? fmt::format("\"{}\"", one_line(*text, 80)) : "no answer";
  };
  return failure("for {} it gives {} where {} is right", shown(test.prompt), shown(got), shown(test.value));
}

}  // namespace

Task<Result<void>> check(const Detector& detector, std::vector<std::string> others) {
  const Trigger trigger(detector.trigger);
  if (const auto keys = trigger.keys(); !keys) co_return std::unexpected(keys.error());
  if (auto enough = has_enough_tests(detector); !enough) co_return enough;
  for (const auto prompt : kOrdinary) {
    if (trigger.matches(prompt)) co_return failure("its trigger is too loose: it matches \"{}\"", prompt);
  }

  auto tests = detector.tests;
  for (auto& prompt :
       enlarged(std::ranges::find_if(tests, [](const auto& test) { return test.value.has_value(); })->prompt))
    others.push_back(std::move(prompt));
  for (auto& prompt : others) tests.push_back({std::move(prompt)});
  std::vector<const DetectorTest*> triggered;
  std::vector<std::string> prompts;
  for (const auto& test : tests) {
    if (trigger.matches(test.prompt)) {
      triggered.push_back(&test);
      prompts.push_back(test.prompt);
    } else if (test.value) {
      co_return mismatch(test, std::nullopt);
    }
  }
  const auto values = co_await run_lua(detector.source, std::move(prompts));
  if (!values) co_return std::unexpected(values.error());
  for (std::size_t at = 0; at < triggered.size(); ++at) {
    if (values->at(at) != triggered[at]->value) co_return mismatch(*triggered[at], values->at(at));
  }
  co_return Result<void>();
}

}  // namespace foregone::fast_path
