#pragma once

#include <string>
#include <string_view>

#include "host/base/console.hpp"

namespace foregone::chat {

using console::Style;

/// `text` made printable, and in that style if stdout wants colour.
std::string styled(Style style, std::string_view text);

/// Writes to stdout as it is: only for what has been through `styled`, and for our own sequences.
void draw(std::string_view bytes);
void draw_line(Style style, std::string_view text);

/// False for a terminal that understands no escape sequences.
bool can_redraw();
std::size_t columns();

/// While it lives, keys are neither echoed nor gathered into lines, and pastes are bracketed. The terminal is
/// put back at destruction, on Ctrl-Z and on a fatal signal. There is one at most.
class RawTerminal {
 public:
  RawTerminal();
  RawTerminal(const RawTerminal&) = delete;
  RawTerminal& operator=(const RawTerminal&) = delete;
  ~RawTerminal();

  /// Sets the mode again, after something else has changed it.
  static void reassert();
  /// An eventfd that counts the returns from Ctrl-Z.
  static int continued();
};

}  // namespace foregone::chat
