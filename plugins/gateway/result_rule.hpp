#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "host/base/json.hpp"
#include "host/session/entry.hpp"

namespace re2 {
class RE2;
}

namespace foregone::gateway {

/// A regular expression from the configuration. One that is not given matches nothing.
class Pattern {
 public:
  /// Throws `UsageError` if it is malformed.
  Pattern(const json::object& owner, std::string_view key);

  explicit operator bool() const { return compiled_ != nullptr; }
  /// `group` gets the first group, as a view into `text`.
  bool found_in(std::string_view text, std::string_view* group = nullptr) const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

/// What the text of one tool's results proves, for one client.
class ResultRule {
 public:
  explicit ResultRule(const json::object& rule);

  /// For a shell tool, the argument that holds the command.
  [[nodiscard]] const std::string& command() const { return command_; }
  [[nodiscard]] bool shows_stdout() const { return !merged_; }
  /// Fills in what `result.text` proves, in a result that came from `unknown_result`.
  void read(const ToolCall& call, ToolResult& result) const;

 private:
  [[nodiscard]] bool is_success(std::string_view command, std::string_view text) const;
  void read_streams(std::string_view output, Receipt& receipt) const;

  std::string command_;
  bool merged_;
  Pattern refused_, failed_, unknown_, unknown_command_, exit_code_, success_, stderr_, empty_;
};

/// A result that proves nothing.
ToolResult unknown_result(const ToolCall& call, std::string text);

/// Whether a return code of 0 may hide a failure: the command may have a pipeline, or leave a job running.
bool may_mask_failure(std::string_view command);

}  // namespace foregone::gateway
