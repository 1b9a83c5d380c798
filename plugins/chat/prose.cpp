#include "prose.hpp"

#include <bit>
#include <utility>

#include "host/base/text.hpp"

namespace foregone::chat {
namespace {

constexpr std::size_t kMostHeldBack = 1024;
constexpr std::string_view kMarks = "`*#";

/// The length of the start of `text` that no later byte can change.
std::size_t settled(std::string_view text) {
  if (const auto escape = text.rfind('\x1b'); escape != std::string_view::npos) {
    const bool swallows_next = !printable(std::string(text.substr(escape)) + '~').ends_with('~');
    if (swallows_next) return escape;
  }
  const auto last = utf8_prefix(text, text.size() - 1).size();
  if (last + std::countl_one(static_cast<unsigned char>(text[last])) > text.size()) return last;
  return text.find_last_not_of(kMarks) + 1;
}

}  // namespace

std::vector<Span> Prose::feed(std::string_view piece) {
  if (piece.empty()) return {};
  pending_ += piece;
  auto length = settled(pending_);
  if (pending_.size() - length > kMostHeldBack) length = pending_.size();
  const auto text = printable(std::string_view(pending_).substr(0, length));
  pending_.erase(0, length);
  return highlight(text);
}

std::vector<Span> Prose::finish() {
  auto spans = highlight(printable(pending_));
  *this = {};
  return spans;
}

std::vector<Span> Prose::highlight(std::string_view text) {
  std::vector<Span> spans;
  while (!text.empty()) {
    const auto token =
        text.substr(0, kMarks.contains(text.front()) ? text.find_first_not_of(text.front()) : 1);
    const auto style = take(token);
    if (spans.empty() || spans.back().style != style) spans.push_back({style});
    spans.back().text += token;
    text.remove_prefix(token.size());
  }
  return spans;
}

Style Prose::take(std::string_view token) {
  const bool first = std::exchange(line_start_, token == "\n" || (line_start_ && token == " "));
  if (token == "\n") code_ = strong_ = false;
  if (first && token.starts_with("```")) {
    fenced_ = !fenced_;
    return Style::dim;
  }
  if (fenced_) return Style::cyan;
  if (token.starts_with('`')) {
    code_ = !code_;
    return Style::dim;
  }
  if (code_) return Style::cyan;
  if (token == "**" || (first && token.starts_with('#'))) {
    strong_ = !strong_;
    return Style::dim;
  }
  return strong_ ? Style::bold : Style::plain;
}

}  // namespace foregone::chat
