// When to learn: which kinds of prompt have come before, and which have been tried.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/storage/home.hpp"

namespace foregone::fast_path {

/// The prompt in lower case, with a mark for each number and quotation. Nothing unless it is one short line
/// that holds both words and such a literal.
std::optional<std::string> shape_of(std::string_view prompt);

struct Example {
  std::string prompt;
  std::string session;
};

class Shapes {
 public:
  explicit Shapes(Home& home) : home_(home) {}

  /// The last prompt of this shape, if a model answered it without tools.
  std::optional<Example> example(std::string_view shape);
  void note_plain_answer(std::string_view shape, std::string_view session, std::string_view prompt);
  void note_tool_use(std::string_view shape);
  /// The newest example of each shape.
  std::vector<std::string> examples();
  void erase_session(std::string_view session);

  /// Whether learning has had its one unasked try at this shape, whatever came of it.
  bool tried(std::string_view shape);
  void mark_tried(std::string_view shape);
  void unmark_tried(std::string_view shape);

 private:
  Database& tables();
  bool has_tables();
  Home& home_;
};

}  // namespace foregone::fast_path
