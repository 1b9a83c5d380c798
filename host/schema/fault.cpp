#include "host/schema/fault.hpp"

#include <algorithm>

#include "host/base/json_text.hpp"
#include "host/base/text.hpp"

namespace foregone::schema {
namespace {

constexpr std::size_t kQuotedBytes = 60;
constexpr std::size_t kReasonBytes = 600;

struct Place {
  std::string pointer;
  std::string path;  ///< As a person writes it: `.edits[2].text`.
};

std::optional<Place> find_place(const json::value& within, const json::value* wanted) {
  if (&within == wanted) return Place{};
  if (const auto* object = within.if_object()) {
    for (const auto& member : *object) {
      if (const auto place = find_place(member.value(), wanted)) {
        return Place{child_pointer("", member.key()) + place->pointer,
                     "." + one_line(member.key(), kQuotedBytes) + place->path};
      }
    }
  } else if (const auto* array = within.if_array()) {
    for (std::size_t index = 0; index < array->size(); ++index) {
      if (const auto place = find_place((*array)[index], wanted)) {
        return Place{fmt::format("/{}{}", index, place->pointer), fmt::format("[{}]{}", index, place->path)};
      }
    }
  }
  return std::nullopt;
}

std::string shown(const json::value& value, const ExactJson& numbers) {
  if (value.is_object()) return "an object";
  if (value.is_array()) return "an array";
  return value.is_string() ? in_quotes(value.get_string()) : one_line(numbers.text(value), kQuotedBytes);
}

/// Drops the faults that `unlikely` picks, unless that would leave none.
void narrow(std::vector<Fault>& faults, const auto& unlikely) {
  if (!std::ranges::all_of(faults, unlikely)) std::erase_if(faults, unlikely);
}

}  // namespace

Fault union_fault(const json::value& value, std::vector<Fault> faults) {
  // A branch for another type was not the one meant, nor was one whose tag the value lacks.
  narrow(faults, [&](const Fault& fault) { return fault.value == &value && !fault.expected.empty(); });
  narrow(faults, [](const Fault& fault) { return fault.expected.starts_with('"'); });
  auto merged = faults.front();
  for (const auto& other : faults) {
    if (other.value != merged.value || other.key || merged.key) continue;
    if (other.expected.empty() != merged.expected.empty()) continue;
    auto& words = merged.expected.empty() ? merged.problem : merged.expected;
    const auto& more = merged.expected.empty() ? other.problem : other.expected;
    if (words.size() < kReasonBytes && !words.contains(more)) words += " or " + more;
  }
  return merged;
}

SchemaVerdict verdict_of(const Fault& fault, const json::value& instance, const ExactJson& numbers) {
  auto [pointer, path] = find_place(instance, fault.value).value_or(Place{});
  if (fault.key) pointer = child_pointer(pointer, *fault.key);
  if (path.starts_with('.')) path.erase(0, 1);
  const auto words = fault.expected.empty()
                         ? one_line(fault.problem, kReasonBytes)
                         : fmt::format("must be {}, not {}", one_line(fault.expected, kReasonBytes),
                                       shown(*fault.value, numbers));
  return {SchemaVerdict::Kind::invalid, pointer, path.empty() ? words : path + ": " + words};
}

std::string in_quotes(std::string_view text) {
  auto out = json_quoted(utf8_prefix(text, kQuotedBytes));
  return text.size() > kQuotedBytes ? out.insert(out.size() - 1, "…") : out;
}

}  // namespace foregone::schema
