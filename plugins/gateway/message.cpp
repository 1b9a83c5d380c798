#include "message.hpp"

#include <algorithm>

#include "host/base/json.hpp"

namespace foregone::gateway {

std::string_view Fields::raw(std::string_view key) const {
  const auto last =
      std::find_if(members_.rbegin(), members_.rend(), [&](auto& one) { return one.key == key; });
  return last == members_.rend() || last->value == "null" ? std::string_view() : last->value;
}

std::string Fields::text(std::string_view key) const {
  return json_string_value(raw(key)).value_or("");
}

std::vector<std::string_view> Fields::list(std::string_view key) const {
  return json_elements(raw(key));
}

std::string Message::words() const {
  auto all = text("content");
  for (const auto part : list("content")) all += Fields(part).text("text");
  return all;
}

std::vector<std::string_view> Message::attachments() const {
  auto parts = list("content");
  std::erase_if(parts, [](auto part) { return Fields(part).text("type") == "text"; });
  return parts;
}

std::vector<ToolCall> Message::calls() const {
  std::vector<ToolCall> all;
  for (const auto source : list("tool_calls")) {
    const Fields call(source);
    const auto function = call.object("function");
    all.push_back({call.text("id"), function.text("name"), function.text("arguments")});
  }
  return all;
}

std::string text_part(std::string_view text) {
  return JsonObjectText().text("type", "text").text("text", text).finish();
}

std::string with_arguments(std::string_view call, std::string_view arguments) {
  return with_json_member(
      call, "function", with_json_member(Fields(call).raw("function"), "arguments", json_quoted(arguments)));
}

}  // namespace foregone::gateway
