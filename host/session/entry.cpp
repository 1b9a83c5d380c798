#include "host/session/entry.hpp"

#include "host/base/json_text.hpp"

namespace foregone {

Usage& Usage::operator+=(const Usage& other) {
  input += other.input;
  cached += other.cached;
  output += other.output;
  return *this;
}

std::string_view ToolCall::wire_arguments() const {
  return is_json_object(arguments) ? std::string_view(arguments) : "{}";
}

ToolResult ToolResult::success(std::string text) {
  ToolResult result{.text = text};
  result.receipt.return_code = 0;
  result.receipt.out = std::move(text);
  return result;
}

ToolResult ToolResult::error(std::string reason, Fate fate) {
  ToolResult result{.text = "Error: " + reason, .fate = fate};
  result.receipt.error = reason.empty() ? "the tool failed" : std::move(reason);
  return result;
}

}  // namespace foregone
