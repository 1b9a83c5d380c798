#pragma once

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
  /// It has a system prompt or tools, which may ask for something other than a prompt's answer.
  [[nodiscard]] bool has_instructions() const;
  /// The user's prompt, after the plain answer before it if it is not the first. Nothing unless it opens a
  /// turn, with no image and with no limit on the answer's words.
  [[nodiscard]] std::vector<Entry> turn_opening() const;
  /// A name for the conversation, from its opening.
  [[nodiscard]] std::string session() const;

  /// The request for the provider, with `history` as its messages. `teacher` is null if nothing is taught.
  [[nodiscard]] std::string upstream_body(const Endpoint& endpoint, std::string_view model,
                                          std::span<const std::string_view> history,
                                          const Toolset* teacher) const;

  std::vector<Message> messages;
};

}  // namespace foregone::gateway
