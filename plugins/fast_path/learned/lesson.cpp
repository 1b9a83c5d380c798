#include "lesson.hpp"

#include <algorithm>
#include <cctype>

#include "document.hpp"
#include "host/agent/agent.hpp"
#include "host/base/json.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"

namespace foregone::fast_path {
namespace {

constexpr std::size_t kLongestName = 40;
constexpr std::size_t kLongestDescription = 250;

constexpr std::string_view kAuthor =
    R"(You write detectors: small programs that answer one kind of prompt without a model. Reply with one JSON object.
Unless the answer is short, exact and a pure function of the prompt's text (no files, clock, earlier conversation, opinion or action), reply {"refuse":"why"}. Otherwise:
{"name":"kebab-case","description":"one sentence: what it computes, for which inputs, and the exact form of the answer","trigger":"RE2","source":"Lua 5.4"}
The trigger must match the whole prompt. Keep the examples' wording, and leave only the inputs open.
The source defines a global function detect(text), which returns the bare answer as a string, or nil when in any doubt. Integers wrap at 64 bits: return nil before they could. Declare all else local. It may name only string, table, math (no random), utf8, assert, error, ipairs, pairs, select, tonumber, tostring and type.)";

constexpr std::string_view kExaminer =
    R"(You write tests for a program that answers one kind of prompt. Work out each answer yourself. Reply with one JSON object:
{"tests":[{"prompt":"...","value":"the bare answer, in the form described"},{"prompt":"...","value":null}]}
Include each example verbatim; at least 5 more in exactly the same wording with other inputs, among them edge cases and the largest that you are sure of; and at least 3 near misses with the value null: prompts that look alike but have invalid input or ask for something else.)";

std::string_view object_in(std::string_view reply) {
  const auto object = json_object_in(reply);
  return is_json_object(object) ? object : "{}";
}

/// It becomes a file's name.
std::string safe_name(std::string_view wish) {
  std::string name;
  for (const char c : ascii_lower(wish.substr(0, kLongestName))) {
    const bool plain = std::isalnum(static_cast<unsigned char>(c)) != 0;
    if (plain || (!name.empty() && name.back() != '-')) name += plain ? c : '-';
  }
  if (name.ends_with('-')) name.pop_back();
  return name.empty() ? "detector" : name;
}

std::vector<DetectorTest> tests_in(std::string_view object) {
  std::vector<DetectorTest> tests;
  for (const auto test : json_elements(raw_member(object, "tests"))) {
    tests.push_back({std::string(trim(text_member(test, "prompt")))});
    const auto value = json_member(test, "value").value_or("null");
    if (value != "null") tests.back().value = json_string_value(value).value_or(std::string(value));
  }
  return tests;
}

}  // namespace

Task<Result<Detector>> draft_detector(Agent& agent, std::vector<std::string> examples) {
  std::string listed;
  for (const auto& example : examples) append_json_string(listed.append("\n"), example);

  const auto code = co_await agent.ask_aside("writing a detector", std::string(kAuthor),
                                             "Write a detector for prompts like these:" + listed);
  const auto fields = object_in(code.text);
  if (json_member(fields, "refuse"))
    co_return failure("the model declined to write one: {}",
                      one_line(text_member(fields, "refuse"), kLongestDescription));
  Detector detector{.description = one_line(text_member(fields, "description"), kLongestDescription),
                    .trigger = text_member(fields, "trigger"),
                    .source = text_member(fields, "source")};
  if (detector.description.empty() || detector.trigger.empty() || detector.source.empty())
    co_return failure("the model's reply was not a detector");

  try {
    const auto exam = co_await agent.ask_aside(
        "testing a detector", std::string(kExaminer),
        fmt::format("Write tests for this program: {}\nExamples:{}", detector.description, listed));
    detector.tests = tests_in(object_in(exam.text));
  } catch (const Error& error) {
    if (is_cancellation(error)) throw;
    // The code has been paid for, so this try counts.
    co_return failure("its tests could not be written: {}", error.what());
  }
  for (const auto& example : examples) {
    const auto answers = [&](const DetectorTest& test) { return test.prompt == example && test.value; };
    if (std::ranges::none_of(detector.tests, answers))
      co_return failure("its tests give no answer for \"{}\"", one_line(example, 80));
  }
  // What is checked is what will be read back.
  auto stored = parse_document(document_of(detector), "the model's reply");
  if (stored) stored->name = safe_name(text_member(fields, "name"));
  co_return stored;
}

}  // namespace foregone::fast_path
