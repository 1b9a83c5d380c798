#include "host/session/entry_json.hpp"

#include <algorithm>
#include <array>

#include "host/base/json.hpp"
#include "host/base/json_text.hpp"

namespace foregone {
namespace {

constexpr std::array<std::string_view, 3> kFates{"ran", "denied", "interrupted"};

/// Leaves out what is empty, false or absent; reading gives those back.
class Fields : public JsonObjectText {
 public:
  Fields() = default;
  explicit Fields(std::string_view type) { text("type", type); }

  Fields& put(std::string_view key, const std::string& value) {
    if (!value.empty()) text(key, value);
    return *this;
  }
  Fields& put(std::string_view key, bool value) {
    if (value) flag(key, true);
    return *this;
  }
  Fields& put(std::string_view key, std::optional<int> value) {
    if (value) integer(key, *value);
    return *this;
  }
};

std::string write(const ToolSpec& tool) {
  return Fields()
      .put("name", tool.name)
      .put("description", tool.description)
      .put("parameters", tool.parameters)
      .finish();
}

std::string write(const ToolCall& call) {
  Fields fields;
  fields.text("id", call.id).text("name", call.name).text("arguments", call.arguments);
  return fields.put("opaque", call.opaque).put("parent", call.parent).put("heading", call.heading).finish();
}

template <class T>
std::string write(const std::vector<T>& items) {
  std::string out = "[";
  for (const auto& item : items) out.append(out.size() > 1 ? "," : "").append(write(item));
  return out + ']';
}

std::string write(const Prefix& prefix) {
  Fields fields("prefix");
  fields.put("model", prefix.model).put("workspace", prefix.workspace).put("system", prefix.system);
  return fields.raw("tools", write(prefix.tools)).finish();
}

std::string write(const UserMessage& message) {
  return Fields("user").text("text", message.text).finish();
}

std::string write(const AssistantMessage& message) {
  Fields fields("assistant");
  fields.text("text", message.text)
      .raw("calls", write(message.calls))
      .raw("usage", usage_json(message.usage));
  fields.put("reasoning", message.reasoning)
      .put("opaque", message.opaque)
      .put("cut_short", message.cut_short);
  return fields.put("origin", message.origin).put("mark", message.mark).finish();
}

std::string write(const ToolResult& result) {
  Fields fields("tool_result");
  fields.text("call_id", result.call_id)
      .text("text", result.text)
      .raw("receipt", receipt_json(result.receipt));
  return fields.put("diff", result.diff).text("fate", kFates.at(std::to_underlying(result.fate))).finish();
}

std::string write(const Note& note) {
  return Fields("note").text("call_id", note.call_id).text("text", note.text).finish();
}

std::string write(const Resumption& /*unused*/) {
  return Fields("resumption").finish();
}

std::string write(const Aside& aside) {
  return Fields("aside").text("purpose", aside.purpose).raw("usage", usage_json(aside.usage)).finish();
}

std::string write(const Compaction& compaction) {
  Fields fields("compaction");
  fields.put("summary", compaction.summary).integer("dropped", compaction.dropped);
  return fields.integer("trimmed", compaction.trimmed)
      .integer("output_bytes", compaction.output_bytes)
      .finish();
}

std::string owned(const json::object& fields, std::string_view key) {
  return std::string(text_at(fields, key));
}

Usage read_usage(const json::object& fields) {
  const auto count = [&](std::string_view key) {
    return integer_at(object_at(fields, "usage"), key).value_or(0);
  };
  return {.input = count("input"), .cached = count("cached"), .output = count("output")};
}

Prefix read_prefix(const json::object& fields) {
  Prefix prefix{owned(fields, "model"), owned(fields, "workspace"), owned(fields, "system")};
  for (const auto& element : array_at(fields, "tools")) {
    const auto& tool = element.as_object();
    prefix.tools.push_back({owned(tool, "name"), owned(tool, "description"), owned(tool, "parameters")});
  }
  return prefix;
}

AssistantMessage read_assistant(const json::object& fields) {
  AssistantMessage message{.text = owned(fields, "text"),
                           .reasoning = owned(fields, "reasoning"),
                           .opaque = owned(fields, "opaque"),
                           .usage = read_usage(fields),
                           .cut_short = flag_at(fields, "cut_short"),
                           .origin = owned(fields, "origin"),
                           .mark = owned(fields, "mark")};
  for (const auto& element : array_at(fields, "calls")) {
    const auto& call = element.as_object();
    message.calls.push_back({owned(call, "id"), owned(call, "name"), owned(call, "arguments"),
                             owned(call, "opaque"), owned(call, "parent"), owned(call, "heading")});
  }
  return message;
}

Receipt read_receipt(const json::object& fields) {
  return {.return_code = integer_at(fields, "return_code"),
          .signal = integer_at(fields, "signal"),
          .timed_out = flag_at(fields, "timed_out"),
          .running = flag_at(fields, "running"),
          .pipeline_failed = flag_at(fields, "pipeline_failed"),
          .out = owned(fields, "stdout"),
          .err = owned(fields, "stderr"),
          .out_truncated = flag_at(fields, "stdout_truncated"),
          .err_truncated = flag_at(fields, "stderr_truncated"),
          .error = owned(fields, "error")};
}

ToolResult read_result(const json::object& fields) {
  const auto* fate = std::ranges::find(kFates, text_at(fields, "fate"));
  if (fate == kFates.end()) throw Error("a tool result in the session log has an unknown fate");
  return {.call_id = owned(fields, "call_id"),
          .text = owned(fields, "text"),
          .receipt = read_receipt(object_at(fields, "receipt")),
          .fate = static_cast<ToolResult::Fate>(fate - kFates.begin()),
          .diff = owned(fields, "diff")};
}

Compaction read_compaction(const json::object& fields) {
  const auto count = [&](std::string_view key) {
    return static_cast<std::size_t>(integer_at(fields, key).value_or(0));
  };
  return {count("dropped"), owned(fields, "summary"), count("trimmed"), count("output_bytes")};
}

}  // namespace

std::string usage_json(const Usage& usage) {
  return fmt::format(R"({{"input":{},"cached":{},"output":{}}})", usage.input, usage.cached, usage.output);
}

std::string receipt_json(const Receipt& receipt) {
  Fields fields;
  fields.put("return_code", receipt.return_code)
      .put("signal", receipt.signal)
      .put("timed_out", receipt.timed_out);
  fields.put("running", receipt.running).put("pipeline_failed", receipt.pipeline_failed);
  fields.put("stdout", receipt.out).put("stdout_truncated", receipt.out_truncated);
  fields.put("stderr", receipt.err).put("stderr_truncated", receipt.err_truncated);
  return fields.put("error", receipt.error).finish();
}

std::string entry_json(const Entry& entry) {
  return std::visit([](const auto& kind) { return write(kind); }, entry);
}

Entry parse_entry(std::string_view text) {
  const auto parsed = parse_json_object(text);
  if (!parsed) throw Error("an entry in the session log is damaged: {}", parsed.error());
  const auto& fields = *parsed;
  const auto type = text_at(fields, "type");
  if (type == "assistant") return read_assistant(fields);
  if (type == "tool_result") return read_result(fields);
  if (type == "user") return UserMessage{owned(fields, "text")};
  if (type == "note") return Note{owned(fields, "call_id"), owned(fields, "text")};
  if (type == "prefix") return read_prefix(fields);
  if (type == "resumption") return Resumption{};
  if (type == "aside") return Aside{owned(fields, "purpose"), read_usage(fields)};
  if (type == "compaction") return read_compaction(fields);
  throw Error("the session log has an entry of the unknown type \"{}\": upgrade foregone", type);
}

}  // namespace foregone
