#pragma once

#include <string>
#include <string_view>

#include "prose.hpp"

namespace foregone::chat {

/// The longest end of `text` that fits in so many columns.
std::string_view last_columns(std::string_view text, std::size_t columns);

/// Breaks streamed text between words. Nothing waits: a word that outgrows its line is erased and drawn again
/// on the next. Code is left to the terminal, so that it can be copied as it is.
class Wrapper {
 public:
  /// The bytes that draw `span` on a screen of that width.
  std::string add(const Span& span, std::size_t columns);

 private:
  std::string extend_word(Style style, std::string_view character, std::size_t width, std::size_t columns);

  std::size_t column_ = 0;
  std::string word_;  ///< As drawn.
  std::size_t word_width_ = 0;
};

}  // namespace foregone::chat
