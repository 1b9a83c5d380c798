#pragma once

#include <functional>
#include <string>

#include "host/http/server/exchange.hpp"
#include "host/model/endpoint.hpp"
#include "reply_filter.hpp"

namespace foregone::gateway {

/// A request on its way to the provider.
struct Errand {
  std::string body;
  bool streams = false;
  Disguise disguise;  ///< Empty if the reply passes as it is.
  /// Called after the first bytes of a stream have gone to the client, and before the last bytes of any
  /// reply.
  std::function<void()> on_answer;
};

struct Relayed {
  int status = 0;            ///< As the client got it.
  AssistantMessage written;  ///< What is known of a streamed and filtered reply: its text and usage.
};

/// Asks the provider once and answers the client; to try again is the client's choice. It reads only as fast
/// as the client does, and cancelling it closes the provider's connection.
Task<Relayed> relay(const Endpoint& endpoint, Errand errand, Exchange& exchange);

}  // namespace foregone::gateway
