// A task for people at a terminal.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "host/base/async.hpp"
#include "host/base/console.hpp"
#include "state.hpp"

namespace foregone::tasks {

struct Line {
  std::string text;  ///< Printable, with no line end.
  console::Style style = console::Style::plain;
};

std::vector<Line> tree_of(const State& state);
/// Where the files went, and what each role cost.
std::vector<Line> summary_of(const State& state);

/// Shows a running task on stderr: as a tree that is drawn again as it changes, or, if that is no terminal,
/// as a line for each event.
class View {
 public:
  View();
  /// `state` must live until `close`.
  void show(const State& state, const TaskEvent& event);
  /// Leaves the whole tree on the screen.
  void close(const State& state);

 private:
  Task<> draw_soon(const State* state);
  void replace_frame(const std::vector<Line>& lines);
  void wipe_frame();

  bool live_;
  std::size_t frame_lines_ = 0;
  TaskGroup drawing_;
};

}  // namespace foregone::tasks
