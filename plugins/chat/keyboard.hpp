#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace foregone::chat {

/// The bytes from the terminal. Its calls block.
class Keyboard {
 public:
  /// Once `fd` can be read, every wait ends as if the input had.
  void stop_at(int fd) { stop_ = fd; }

  enum class Wait : std::uint8_t { input, continued, quiet, ended };
  /// Waits until `character` has something to give.
  Wait wait();
  /// Whether more has come than what may be a lone Esc.
  [[nodiscard]] bool has_backlog() const { return pending_.size() > 1; }
  /// Nothing if the input has ended. What is not UTF-8 gives U+FFFD.
  std::optional<wchar_t> character();
  /// Whether Esc, and nothing else, has been pressed since the last look. It does not block.
  bool take_escape();
  /// All up to `mark`, which is dropped.
  std::string read_until(std::string_view mark);

  /// Takes away all that has been typed, and all that is typed before a pause of `pause`.
  std::string drain(std::chrono::milliseconds pause);
  /// The end of what waits to be read, roughly as a line editor would show it.
  [[nodiscard]] std::string preview() const;
  /// Forgets what waits to be read, if it has a line end.
  void drop_lines();
  void put_back(std::string_view bytes) { pending_.insert(0, bytes); }

 private:
  Wait fill(int milliseconds);

  int stop_ = -1;
  std::string pending_;
};

}  // namespace foregone::chat
