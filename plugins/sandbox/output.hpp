#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "host/base/file.hpp"

namespace foregone::sandbox {

/// One stream of a command, in bounded memory however much arrives.
class Output {
 public:
  static constexpr std::size_t kReceiptBytes = std::size_t{128} << 10U;
  static constexpr std::size_t kHeadBytes = std::size_t{6} << 10U;
  static constexpr std::size_t kTailBytes = std::size_t{10} << 10U;
  static constexpr std::size_t kFileBytes = std::size_t{32} << 20U;

  /// `name_file` is called once, and only if the stream is too long to be shown whole.
  explicit Output(std::function<fs::path()> name_file) : name_file_(std::move(name_file)) {}

  void add(std::string_view bytes);

  /// For the receipt: the stream from its very start.
  [[nodiscard]] std::string start() const;
  [[nodiscard]] bool truncated() const { return total_ > kReceiptBytes; }

  /// For the model: what has arrived since the last call, as plain text, with a marked gap if it is long.
  std::string take_news();

  /// For a glance while the command runs: the end of what `take_news` would give.
  [[nodiscard]] std::string latest() const;

 private:
  void save(std::string_view bytes);

  std::function<fs::path()> name_file_;
  std::string start_;
  std::size_t total_ = 0;

  std::string head_;
  std::string tail_;
  std::size_t news_ = 0;  ///< Bytes since the last `take_news`, the dropped ones included.

  fs::path path_;
  Fd file_;
  std::size_t saved_ = 0;
};

}  // namespace foregone::sandbox
