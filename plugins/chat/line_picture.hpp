#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace foregone::chat {

/// The line that is being edited, as it stands on the screen. libedit's own drawing garbles a line as soon as
/// wide characters shift in it, and takes no notice of a resize.
class LinePicture {
 public:
  LinePicture() = default;
  /// `prompt` is drawn as it is, and takes `prompt_width` columns.
  LinePicture(std::string prompt, std::size_t prompt_width)
      : prompt_(std::move(prompt)), prompt_width_(prompt_width) {}

  /// The bytes that turn what is on the screen into `text`, with the cursor before `text[cursor]`.
  std::string show(std::wstring_view text, std::size_t cursor, std::size_t columns);
  /// The bytes that take the cursor to the line below.
  std::string leave(std::size_t columns);
  /// Something else has been drawn, so `show` must start afresh where the cursor is.
  void forget() { columns_ = 0; }

 private:
  struct Place {
    std::size_t row = 0;
    std::size_t column = 0;
  };
  struct Layout {
    std::string bytes;
    Place cursor;
    Place end;
  };
  [[nodiscard]] Layout layout(std::size_t columns) const;

  std::string prompt_;
  std::size_t prompt_width_ = 0;
  std::wstring text_;
  std::size_t cursor_ = 0;
  std::size_t columns_ = 0;  ///< When it was last drawn; 0 if it is not on the screen.
};

}  // namespace foregone::chat
