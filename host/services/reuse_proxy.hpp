#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "host/model/request.hpp"

namespace foregone {

/// A dialogue that another program keeps, and sends whole with each request.
class RelayedDialogue : public Dialogue {
 public:
  /// The same for a request and its retries, which are counted once.
  [[nodiscard]] virtual std::int64_t request_digest() const = 0;
  /// Keeps a write that the client need not wait for. Each is made, in order, before the dialogue ends.
  virtual void postpone(std::function<void()> write) = 0;
  /// Makes those writes now.
  virtual void catch_up() = 0;
};

/// What a proxy needs of decision reuse beside `prompt/draft` and `llm/stream`. It is absent if reuse is off.
class ReuseProxy {
 public:
  static constexpr std::string_view service_name = "reuse-proxy";
  static constexpr std::string_view kTagOpening = "<CHISEL_PLAN>";
  virtual ~ReuseProxy() = default;

  /// The tags in a model's text, delimiters included, as views into it.
  [[nodiscard]] virtual std::vector<std::string_view> tags_in(std::string_view text) const = 0;
  /// Whether the call has a `then` that is not its tool's own.
  [[nodiscard]] virtual bool has_then(const Dialogue& dialogue, const ToolCall& call) const = 0;

  /// The note on what did not run, if the dialogue's bank ends here. `answer` is the plain text that came
  /// next, if any. It records nothing, and gives the same for the same dialogue.
  [[nodiscard]] virtual std::optional<Note> conclude(const Dialogue& dialogue,
                                                     std::string_view answer) const = 0;

  /// Records what the dialogue's latest message or result means, on the client's word.
  virtual void report(Dialogue& dialogue) = 0;
};

}  // namespace foregone
