#include "pastes.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "host/base/text.hpp"

namespace foregone::chat {
namespace {

constexpr std::size_t kMostLinesShown = 6;
constexpr std::size_t kMostBytesShown = 600;

}  // namespace

std::string Pastes::admit(std::string_view pasted) {
  // Terminals send a pasted line end as CR.
  auto text = fmt::to_string(fmt::join(lines_of(pasted), "\n"));
  if (pasted.ends_with('\n') || pasted.ends_with('\r')) text += '\n';
  std::ranges::replace(text, '\r', '\n');
  text = printable(text);
  const auto lines = lines_of(text).size();
  if (lines <= kMostLinesShown && text.size() <= kMostBytesShown) return text;
  pastes_.push_back(
      {fmt::format("[paste {}: {}]", pastes_.size() + 1, counted(lines, "line")), std::move(text)});
  return pastes_.back().label;
}

std::string Pastes::expand(std::string_view line) const {
  std::string whole;
  while (!line.empty()) {
    const auto paste =
        std::ranges::find_if(pastes_, [&](const Paste& one) { return line.starts_with(one.label); });
    whole += paste != pastes_.end() ? paste->text : line.substr(0, 1);
    line.remove_prefix(paste != pastes_.end() ? paste->label.size() : 1);
  }
  return whole;
}

}  // namespace foregone::chat
