// The messages of a Chat Completions request, read in place.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/base/json_text.hpp"
#include "host/session/entry.hpp"

namespace foregone::gateway {

/// Well-formed JSON and its members, as views. A value that is no object has none.
class Fields {
 public:
  explicit Fields(std::string_view source) : source_(source), members_(json_members(source)) {}

  [[nodiscard]] std::string_view source() const { return source_; }
  [[nodiscard]] const std::vector<JsonMember>& members() const { return members_; }
  /// A member's JSON; empty if it is absent or null.
  [[nodiscard]] std::string_view raw(std::string_view key) const;
  /// Empty unless the member is a string.
  [[nodiscard]] std::string text(std::string_view key) const;
  [[nodiscard]] std::vector<std::string_view> list(std::string_view key) const;
  [[nodiscard]] Fields object(std::string_view key) const { return Fields(raw(key)); }

 private:
  std::string_view source_;
  std::vector<JsonMember> members_;
};

class Message : public Fields {
 public:
  explicit Message(std::string_view source) : Fields(source), role(text("role")) {}

  [[nodiscard]] bool is_system() const { return role == "system" || role == "developer"; }
  /// Its content, or the text parts of that.
  [[nodiscard]] std::string words() const;
  /// The other parts, such as images.
  [[nodiscard]] std::vector<std::string_view> attachments() const;
  [[nodiscard]] std::vector<ToolCall> calls() const;

  std::string role;
};

std::string text_part(std::string_view text);
/// A call in the wire's form, with the JSON text `arguments` in place of its own.
std::string with_arguments(std::string_view call, std::string_view arguments);

}  // namespace foregone::gateway
