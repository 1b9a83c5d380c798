// What a session log is made of. All text in an entry is valid UTF-8.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace foregone {

struct Usage {
  std::int64_t input = 0;  ///< All input tokens, the cached ones included.
  std::int64_t cached = 0;
  std::int64_t output = 0;

  Usage& operator+=(const Usage& other);
  bool operator==(const Usage&) const = default;
};

/// A tool as the model sees it.
struct ToolSpec {
  std::string name;
  std::string description;
  std::string parameters;  ///< A JSON Schema, as text.

  bool operator==(const ToolSpec&) const = default;
};

struct ToolCall {
  std::string id;
  std::string name;
  std::string arguments;  ///< As written, which may not be JSON at all.
  std::string opaque;     ///< JSON that the provider wants back with this call, such as a signature.
  /// For a call that the host wrote: the model's call into whose result its own is folded. With none, it is
  /// folded into the last user message.
  std::string parent;
  std::string heading;  ///< For a call that the host wrote: the one line that stands above its folded result.

  /// `arguments`, or `{}` where a provider would refuse them.
  [[nodiscard]] std::string_view wire_arguments() const;
};

/// The facts of a finished call. They are never parsed out of the text that the model reads.
struct Receipt {
  std::optional<int> return_code;  ///< None if the call did not exit by itself.
  std::optional<int> signal;
  bool timed_out = false;
  bool running = false;          ///< A background job that has not ended.
  bool pipeline_failed = false;  ///< An earlier stage of the closing pipeline failed, SIGPIPE aside.
  std::string out;
  std::string err;
  /// Part is missing: `out` or `err` is then a true start of the stream, and proves nothing about the rest.
  bool out_truncated = false;
  bool err_truncated = false;
  std::string error;  ///< Why the tool could not do its work. A non-zero exit is not an error.

  [[nodiscard]] bool is_error() const { return !error.empty() || timed_out || signal.has_value(); }
};

/// Starts a new request prefix. Until the next one, the model, system prompt and tools are frozen.
struct Prefix {
  std::string model;
  std::string workspace;
  std::string system;
  std::vector<ToolSpec> tools;
};

struct UserMessage {
  std::string text;
};

struct AssistantMessage {
  std::string text;
  std::string reasoning;
  std::vector<ToolCall> calls;
  std::string opaque;  ///< JSON that the provider wants back with this message, such as signed reasoning.
  Usage usage;
  bool cut_short = false;  ///< The model ran into its output limit.

  /// How the host came to write this message with no model: `kReuse`, `kZeroModel` or another plugin's
  /// label. Empty if a model wrote it.
  std::string origin;
  std::string mark;  ///< The answering plugin's own name for it, such as an action's id.

  [[nodiscard]] bool from_model() const { return origin.empty(); }
  static constexpr std::string_view kReuse = "reuse";
  static constexpr std::string_view kZeroModel = "zero-model";
};

struct ToolResult {
  enum class Fate : std::uint8_t { ran, denied, interrupted };

  std::string call_id;
  std::string text;  ///< For the model.
  Receipt receipt;
  Fate fate = Fate::ran;
  std::string diff;  ///< For people: a unified diff of what the call changed, if it knows.

  /// The result of a tool other than the shell: return code 0, with `text` as its output.
  static ToolResult success(std::string text);
  static ToolResult error(std::string reason, Fate fate = Fate::ran);
};

/// One more line at the end of a call's result. It is logged before that result is first sent.
struct Note {
  std::string call_id;
  std::string text;
};

/// A turn was taken up again without a new user message.
struct Resumption {};

/// A model request outside the conversation, logged for its cost.
struct Aside {
  std::string purpose;
  Usage usage;
};

/// Shortens the request, and so starts a new prefix. It counts the messages of the request as it was.
struct Compaction {
  std::size_t dropped = 0;  ///< The first so many give way to `summary`. The user's latest request stays.
  std::string summary;
  std::size_t trimmed = 0;  ///< In the first so many, each tool output is cut to `output_bytes`.
  std::size_t output_bytes = 0;
};

using Entry =
    std::variant<Prefix, UserMessage, AssistantMessage, ToolResult, Note, Resumption, Aside, Compaction>;

}  // namespace foregone
