// The envelope: what the gateway needs to know of a message later, kept for it by the client.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "host/session/entry.hpp"
#include "message.hpp"

struct evp_mac_ctx_st;

namespace foregone::gateway {

/// Where a message stands, by the one before it. It survives a client's cutting of older messages and
/// outputs.
std::string place_after(const Message& previous);

/// Whether JSON text may hold an envelope. It is quick, and says nothing of validity.
bool mentions_envelope(std::string_view json);

/// Writes and checks `<!--foregone:1:SIGNATURE:PAYLOAD-->`. Both parts are Base64, which cannot end a
/// comment. The signature covers the payload, the place, and the message's text and calls.
class Sealer {
 public:
  explicit Sealer(std::string_view token);

  /// What to add to the text of `shown`, the message as the client gets it.
  [[nodiscard]] std::string seal(const AssistantMessage& shown, std::string_view place,
                                 std::string_view payload) const;

  /// Takes the envelope off the end of the message's text and gives its payload, as in
  /// schemas/gateway-envelope.json. Unless it was sealed for this message and place, nothing is changed.
  [[nodiscard]] std::optional<std::string> open(AssistantMessage& message, std::string_view place) const;

 private:
  [[nodiscard]] std::string sign(std::string_view text, const std::vector<ToolCall>& calls,
                                 std::string_view place, std::string_view payload) const;
  [[nodiscard]] std::string hmac(std::string_view key, std::string_view data) const;

  std::shared_ptr<evp_mac_ctx_st> context_;  ///< To make one costs more than a signature.
  std::string key_;
};

}  // namespace foregone::gateway
