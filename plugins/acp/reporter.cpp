#include "reporter.hpp"

#include <algorithm>

#include "content.hpp"
#include "host/agent/progress.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"

namespace foregone::acp {
namespace {

constexpr std::string_view kUser = "user_message_chunk";
constexpr std::string_view kAnswer = "agent_message_chunk";
constexpr std::string_view kThought = "agent_thought_chunk";

std::string_view kind_of(const ToolCall& call, const Tool* tool) {
  static const std::map<std::string_view, std::string_view> kinds{
      {"read", "read"}, {"write", "edit"}, {"edit", "edit"}, {"fetch", "fetch"}, {"recall", "search"}};
  if (tool != nullptr && tool->is_shell) return "execute";
  const auto found = kinds.find(call.name);
  return found != kinds.end() ? found->second : "other";
}

/// The file that a call works on; empty if it names none.
fs::path file_of(const ToolCall& call, const fs::path& workspace) {
  const auto path = json_string_value(raw_member(call.wire_arguments(), "path"));
  return path ? (workspace / *path).lexically_normal() : fs::path();
}

json::object text_content(std::string_view markdown) {
  return {{"type", "content"}, {"content", text_block(markdown)}};
}

/// What the protocol says of a call before it runs.
JsonObjectText call_fields(const AssistantMessage& message, const ToolCall& call, const Agent& agent) {
  const auto tool = agent.tool(call.name);
  const auto title = describe_call(call, tool.get());
  JsonObjectText fields;
  fields.text("toolCallId", call.id).text("name", call.name).text("kind", kind_of(call, tool.get()));
  fields.text("title", message.from_model() ? title : fmt::format("↻ {} [no model]", title));
  fields.text("status", "pending").raw("rawInput", compact_json(call.wire_arguments()));
  if (const auto file = file_of(call, agent.workspace()); !file.empty()) {
    json::object location{{"path", file.string()}};
    const auto arguments = parse_json_object(call.wire_arguments()).value_or(json::object());
    if (const auto line = integer_at(arguments, "offset"); line > 0) location["line"] = *line;
    fields.raw("locations", fmt::format("[{}]", json_text(location)));
  }
  if (!message.from_model())
    fields.raw("_meta", json_text(json::object{{"foregone", json::object{{"origin", message.origin}}}}));
  return fields;
}

/// Every argument in full: a title is cut short, and the user must see all that they allow.
std::string approval_text(const ApprovalRequest& request) {
  auto text = request.why;
  for (const auto& [key, value] : json_members(request.run->arguments))
    text += fmt::format("\n{}: {}", key, json_string_value(value).value_or(std::string(value)));
  return fenced(text);
}

json::array approval_options(const ApprovalRequest& request) {
  json::array options;
  const auto offer = [&](std::string_view kind, std::string_view name) {
    options.emplace_back(json::object{{"optionId", kind}, {"kind", kind}, {"name", name}});
  };
  offer("allow_once", "Allow once");
  if (!request.grant.empty()) offer("allow_always", fmt::format("Allow for this session: {}", request.grant));
  offer("reject_once", "Deny");
  return options;
}

}  // namespace

void Reporter::report(const Event& event) {
  std::visit(
      Match{[&](const TextDelta& delta) {
              streamed_text_ = true;
              chunk(kAnswer, delta.text);
            },
            [&](const ReasoningDelta& delta) {
              streamed_thought_ = true;
              chunk(kThought, delta.text);
            },
            [&](const Retrying& retry) {
              // The protocol cannot take back what has been shown.
              if (streamed_text_) chunk(kAnswer, "\n\n*[This reply broke off, and starts again.]*\n\n");
              streamed_text_ = streamed_thought_ = false;
              warn(retry_notice(retry));
            },
            [&](const Notice& one) { warn(one.text); }, [&](const Logged& logged) { report(*logged.entry); },
            [&](const CallStarted& started) { report_running(*started.call); }},
      event);
}

Task<> Reporter::replay() {
  for (const auto& entry : agent_.conversation().entries()) {
    if (const auto* user = std::get_if<UserMessage>(&entry)) chunk(kUser, user->text);
    report(entry);
    co_await yield_now();
  }
}

void Reporter::report(const Entry& entry) {
  if (const auto* message = std::get_if<AssistantMessage>(&entry)) report_message(*message);
  if (const auto* result = std::get_if<ToolResult>(&entry)) report_result(*result);
  if (std::holds_alternative<UserMessage>(entry) || std::holds_alternative<AssistantMessage>(entry))
    streamed_text_ = streamed_thought_ = false;
}

void Reporter::report_message(const AssistantMessage& message) {
  calling_ = &message;
  if (!message.from_model() && message.calls.empty()) {
    const bool reused = message.origin == AssistantMessage::kReuse;
    chunk(kThought,
          fmt::format("↻ answer {} [no model]", reused ? "written in advance" : "from " + message.mark));
  }
  if (!streamed_thought_ && message.from_model()) chunk(kThought, message.reasoning);
  if (!streamed_text_) chunk(kAnswer, message.text);
  for (const auto& call : message.calls)
    send(call_fields(message, call, agent_).text("sessionUpdate", "tool_call").finish());
}

void Reporter::report_result(const ToolResult& result) {
  if (calling_ == nullptr) return;
  const auto call = std::ranges::find(calling_->calls, result.call_id, &ToolCall::id);
  if (call == calling_->calls.end()) return;
  const auto file = file_of(*call, agent_.workspace());
  auto content = file.empty() ? json::array() : diff_content(result.diff, file);
  if (content.empty() && !result.text.empty())
    content.emplace_back(text_content(fenced(printable(result.text))));
  const bool failed = result.receipt.is_error() || result.receipt.return_code.value_or(0) != 0;
  send(json_text(json::object{{"sessionUpdate", "tool_call_update"},
                              {"toolCallId", result.call_id},
                              {"status", failed ? "failed" : "completed"},
                              {"content", content}}));
}

Task<Approval> Reporter::ask(ApprovalRequest request) {
  const auto& call = request.run->call;
  auto fields = call_fields(request.run->message, call, agent_);
  fields.raw("content", fmt::format("[{}]", json_text(text_content(approval_text(request)))));
  JsonObjectText params;
  params.text("sessionId", agent_.id()).raw("toolCall", fields.finish());
  params.raw("options", json_text(approval_options(request)));
  const auto response = co_await connection_.request("session/request_permission", params.finish());
  if (!response) co_return Approval{};

  const auto& outcome = object_at(*response, "outcome");
  if (text_at(outcome, "outcome") == "cancelled") throw_cancellation();
  const auto chosen = text_at(outcome, "optionId");
  const bool always = chosen == "allow_always" && !request.grant.empty();
  if (!always && chosen != "allow_once") co_return Approval{};
  report_running(call);
  co_return Approval{always ? Approval::Choice::session : Approval::Choice::once};
}

void Reporter::chunk(std::string_view kind, std::string_view text) {
  if (!text.empty()) send(json_text(json::object{{"sessionUpdate", kind}, {"content", text_block(text)}}));
}

void Reporter::warn(std::string_view text) {
  if (!takes_notices_) return chunk(kThought, fmt::format("{}\n\n", text));
  send(json_text(json::object{{"sessionUpdate", "notice"}, {"severity", "warning"}, {"title", text}}));
}

void Reporter::report_running(const ToolCall& call) {
  send(json_text(json::object{
      {"sessionUpdate", "tool_call_update"}, {"toolCallId", call.id}, {"status", "in_progress"}}));
}

void Reporter::send(std::string_view update) {
  connection_.notify("session/update",
                     JsonObjectText().text("sessionId", agent_.id()).raw("update", update).finish());
}

}  // namespace foregone::acp
