#include "assembly.hpp"

#include <algorithm>

#include "host/model/complaint.hpp"
#include "host/model/request_body.hpp"

namespace foregone::provider_responses {
namespace {

bool is_reasoning(const json::object& item) {
  return text_at(item, "type") == "reasoning";
}

void add_paragraph(std::string& text, std::string_view paragraph) {
  if (!text.empty() && !paragraph.empty()) text += "\n\n";
  text += paragraph;
}

std::string text_of(const json::object& message) {
  std::string text;
  for (const auto& part : array_at(message, "content")) {
    if (part.is_object())
      text.append(text_at(part.get_object(), "text")).append(text_at(part.get_object(), "refusal"));
  }
  return text;
}

}  // namespace

bool Assembly::absorb(const json::object& event, std::string_view /*source*/) {
  const auto type = text_at(event, "type");
  if (type == "response.output_text.delta" || type == "response.refusal.delta") {
    reply_.text += text_at(event, "delta");
  } else if (type == "response.reasoning_summary_text.delta" || type == "response.reasoning_text.delta") {
    reply_.reasoning += text_at(event, "delta");
  } else if (type == "response.output_item.done") {
    items_.push_back(object_at(event, "item"));
  } else if (type == "response.completed" || type == "response.incomplete") {
    reply_.cut_short = type == "response.incomplete";
    close(object_at(event, "response"));
  } else if (type == "response.failed") {
    throw read_complaint(200, json_text(object_at(object_at(event, "response"), "error")));
  }
  return type.starts_with("response.") && type != "response.in_progress" && type != "response.queued";
}

void Assembly::close(const json::object& response) {
  const auto& usage = object_at(response, "usage");
  reply_.usage = {.input = tokens_at(usage, "input_tokens"),
                  .cached = tokens_at(object_at(usage, "input_tokens_details"), "cached_tokens"),
                  .output = tokens_at(usage, "output_tokens")};
  if (items_.empty()) {
    for (const auto& item : array_at(response, "output")) {
      if (item.is_object()) items_.push_back(item.get_object());
    }
  }
  stop(text_at(object_at(response, "incomplete_details"), "reason"));
  stage_ = Stage::closed;
}

void Assembly::settle() {
  // Nothing is stored at the provider, so reasoning can go back only with its content and with the item that
  // followed it. And an item can go back under its id only with the reasoning that came before it.
  while (!items_.empty() && is_reasoning(items_.back())) items_.pop_back();
  const bool replayable = std::ranges::none_of(items_, [](const json::object& item) {
    return is_reasoning(item) && text_at(item, "encrypted_content").empty();
  });
  ReplyLayout layout;
  std::string text;
  for (auto& item : items_) {
    const auto type = text_at(item, "type");
    if (type == "function_call") {
      layout.add_call(reply_.calls.size(), text_at(item, "id"));
      reply_.calls.push_back({std::string(text_at(item, "call_id")), std::string(text_at(item, "name")),
                              std::string(text_at(item, "arguments"))});
    } else {
      if (type == "message") add_paragraph(text, text_of(item));
      layout.add_item(json_text(item));
    }
  }
  if (!text.empty()) reply_.text = std::move(text);
  if (replayable && !items_.empty()) reply_.opaque = layout.opaque(kWire);
}

}  // namespace foregone::provider_responses
