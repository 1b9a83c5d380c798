// What libFuzzer calls. Its own mutations nearly always break JSON, so half of ours move whole values.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "fuzzer.hpp"
#include "host/base/text.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace foregone::fuzz {
namespace {

constexpr auto kEdgeValues = std::to_array<std::string_view>({"null",
                                                              "true",
                                                              "false",
                                                              "0",
                                                              "-1",
                                                              "1.0",
                                                              "0.5",
                                                              "1e400",
                                                              "1e-9999999999",
                                                              "2147483648",
                                                              "9223372036854775807",
                                                              "-9223372036854775808",
                                                              R"("")",
                                                              R"("\u0000")",
                                                              R"("\ud83d")",
                                                              R"("é\n")",
                                                              "[]",
                                                              "{}",
                                                              "[[]]",
                                                              "[{}]"});

/// The JSON value, or member, that starts at `from`.
std::string_view part_at(std::string_view text, std::size_t from) {
  int depth = 0;
  bool quoted = false;
  auto at = from;
  for (; at < text.size() && text[at] != '\n'; ++at) {
    if (text[at] == '"') quoted = !quoted;
    if (quoted) {
      if (text[at] == '\\') ++at;
    } else if (text[at] == '{' || text[at] == '[') {
      ++depth;
    } else if (text[at] == '}' || text[at] == ']' ? --depth < 0 : text[at] == ',' && depth == 0) {
      break;
    }
  }
  return text.substr(from, at - from);
}

/// `text` with one of its parts replaced, dropped or repeated elsewhere; unchanged if it has none.
std::string rearranged(std::string_view text, std::minstd_rand& random) {
  const bool value = random() % 2 == 0;
  const std::string_view marks = value ? ":[\n" : "{[,";
  std::vector<std::size_t> starts;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (marks.contains(text[at])) starts.push_back(at + 1);
  }
  std::string changed(text);
  if (starts.empty()) return changed;
  const auto place = starts[random() % starts.size()];
  const auto length = part_at(text, place).size();
  const auto other = part_at(text, starts[random() % starts.size()]);
  const bool copy = random() % 3 != 0;
  if (value) return changed.replace(place, length, copy ? other : kEdgeValues[random() % kEdgeValues.size()]);
  return copy ? changed.insert(place, std::string(other) + (length > 0 ? "," : ""))
              : changed.erase(place, length + 1);
}

}  // namespace

void require(bool holds, std::string_view property) {
  if (holds) return;
  fmt::print(stderr, "This does not hold: {}\n", property);
  std::abort();
}

std::string_view take_line(std::string_view& text) {
  const auto line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

bool is_utf8(std::string_view text) {
  return valid_utf8(text) == text;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try_input({reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room,
                                               unsigned seed) {
  std::minstd_rand random(seed);
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  if (random() % 2 == 0) {
    if (const auto changed = rearranged(text, random); changed != text && changed.size() <= room) {
      return std::ranges::copy(changed, data).out - data;
    }
  }
  return LLVMFuzzerMutate(data, size, room);
}

}  // namespace foregone::fuzz
