#include "document.hpp"

#include <boost/json/object.hpp>

#include "host/base/embedded.hpp"
#include "host/base/json.hpp"
#include "host/base/text.hpp"
#include "host/config/yaml.hpp"

namespace foregone::fast_path {
namespace {

json::value test_json(const DetectorTest& test) {
  return json::object{{"prompt", test.prompt},
                      {"value", test.value ? json::value(*test.value) : json::value()}};
}

}  // namespace

std::string document_of(const Detector& detector) {
  // JSON is YAML too. Only the source is laid out for its reviewers.
  auto text =
      fmt::format("schema: foregone-detector/v1\ndescription: {}\ntrigger: {}\nsource: |\n",
                  json_text(json::value(detector.description)), json_text(json::value(detector.trigger)));
  const auto source = printable(detector.source);
  for (const auto line : lines_of(trim(source))) text += line.empty() ? "\n" : fmt::format("  {}\n", line);
  text += detector.tests.empty() ? "tests: []\n" : "tests:\n";
  for (const auto& test : detector.tests) text += fmt::format("  - {}\n", json_text(test_json(test)));
  return text;
}

Result<Detector> parse_document(std::string_view text, std::string file) {
  static const Schema schema{std::string(embedded("schemas/detector.json"))};
  const auto document = parse_checked_yaml(text, std::move(file), schema);
  if (!document) return std::unexpected(document.error());
  const auto fields = parse_json_object(document->json);
  if (!fields) return std::unexpected(fields.error());
  Detector detector{.description = std::string(text_at(*fields, "description")),
                    .trigger = std::string(text_at(*fields, "trigger")),
                    .source = std::string(text_at(*fields, "source"))};
  for (const auto& item : array_at(*fields, "tests")) {
    const auto& test = item.as_object();
    detector.tests.push_back({std::string(text_at(test, "prompt"))});
    if (!test.at("value").is_null()) detector.tests.back().value = text_at(test, "value");
  }
  return detector;
}

std::string_view tier_name(Detector::Tier tier) {
  return tier == Detector::Tier::built_in   ? "built-in"
         : tier == Detector::Tier::promoted ? "promoted"
                                            : "candidate";
}

std::string info_json(const Detector& detector) {
  json::object info{{"name", detector.name}, {"tier", tier_name(detector.tier)}};
  if (detector.tier == Detector::Tier::built_in) return json_text(info);
  info["description"] = detector.description;
  info["trigger"] = detector.trigger;
  info["source"] = detector.source;
  auto& tests = info["tests"].emplace_array();
  for (const auto& test : detector.tests) tests.push_back(test_json(test));
  info["hits"] = detector.hits;
  if (!detector.set_aside.empty()) info["set_aside"] = detector.set_aside;
  return json_text(info);
}

}  // namespace foregone::fast_path
