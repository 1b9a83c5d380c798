#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/model/endpoint.hpp"
#include "message.hpp"
#include "toolset.hpp"

namespace foregone::gateway {

/// A client's request, as views into its body.
class ChatRequest : public Fields {
 public:
  /// Throws `UsageError` unless `body` is a JSON object with messages.
  explicit ChatRequest(std::string_view body);

  [[nodiscard]] bool streams() const { return raw("stream") == "true"; }
  /// It asks for one reply in no special form, so an envelope can stand in that.
  [[nodiscard]] bool is_ordinary() const;
  /// It leaves open whether a tool is called, and which.
  [[nodiscard]] bool leaves_choice() const;
  /// The prompt, if it is all that there is to go by: the conversation's first message, with no image, and
  /// with no limit on the answer's words. A system prompt or tools rule it out unless `beside_instructions`.
  [[nodiscard]] std::optional<std::string> lone_prompt(bool beside_instructions) const;
  /// A name for the conversation, from its opening.
  [[nodiscard]] std::string session() const;

  /// The request for the provider, with `history` as its messages. `teacher` is null if nothing is taught.
  [[nodiscard]] std::string upstream_body(const Endpoint& endpoint, std::string_view model,
                                          std::span<const std::string_view> history,
                                          const Toolset* teacher) const;

  std::vector<Message> messages;
};

}  // namespace foregone::gateway
