#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace foregone::chat {

/// Keeps long pastes out of the line that is being edited.
class Pastes {
 public:
  /// What stands in the line for a paste: the text itself with LF line ends, or a label if it is long.
  std::string admit(std::string_view pasted);
  /// `line` with each label replaced by its text.
  [[nodiscard]] std::string expand(std::string_view line) const;

 private:
  struct Paste {
    std::string label;
    std::string text;
  };
  std::vector<Paste> pastes_;
};

}  // namespace foregone::chat
