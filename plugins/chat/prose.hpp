#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "terminal.hpp"

namespace foregone::chat {

struct Span {
  Style style;
  std::string text;
};

/// Turns a reply that arrives in arbitrary pieces into printable text, with Markdown's code, headings and
/// strong emphasis picked out. No character of the Markdown is taken away.
class Prose {
 public:
  /// What can be shown now. An unfinished character, escape sequence or run of marks waits for the next
  /// piece.
  std::vector<Span> feed(std::string_view piece);
  std::vector<Span> finish();

 private:
  std::vector<Span> highlight(std::string_view text);
  Style take(std::string_view token);

  std::string pending_;
  bool line_start_ = true;
  bool fenced_ = false;
  bool code_ = false;
  bool strong_ = false;
};

}  // namespace foregone::chat
