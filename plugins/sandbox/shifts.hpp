#pragma once

#include <ctime>
#include <utility>
#include <vector>

namespace foregone::sandbox {

/// The spans of time in which an agent could change files: while a process of its own lived, or a file tool
/// wrote. What changed at any other time is the user's work.
class Shifts {
 public:
  /// Pieces of work may overlap. A shift lasts until the last of them has ended.
  void begin_work();
  void end_work();

  [[nodiscard]] int at_work() const { return at_work_; }
  [[nodiscard]] bool cover(const timespec& stamp) const;

 private:
  using Instant = std::pair<std::time_t, long>;

  int at_work_ = 0;
  std::vector<Instant> edges_;  ///< Starts and ends in turn.
};

}  // namespace foregone::sandbox
