#pragma once

#include <string>
#include <string_view>

namespace foregone::files {

/// Replaces text in a file that is read piece by piece. LF and CRLF match each other; each line keeps the
/// end that it had, and a new one gets its neighbour's.
class Replacer {
 public:
  Replacer(std::string_view old_text, std::string_view new_text);

  struct Step {
    std::size_t consumed;  ///< The rest of the window must start the next one.
    std::string output;    ///< What stands for the consumed bytes.
  };
  Step feed(std::string_view window, bool is_last);

  [[nodiscard]] bool changes_nothing() const { return old_ == new_; }
  [[nodiscard]] std::size_t matches() const { return matches_; }
  /// Some match shares bytes with one that was passed over, as "aa" does in "aaa".
  [[nodiscard]] bool overlapped() const { return overlapped_; }

 private:
  [[nodiscard]] std::string replacement(std::string_view matched) const;

  std::string old_;
  std::string new_;
  std::size_t matches_ = 0;
  bool overlapped_ = false;
  bool crlf_ = false;  ///< How the nearest line ends.
};

}  // namespace foregone::files
