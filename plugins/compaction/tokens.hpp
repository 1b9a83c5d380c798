#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "host/session/conversation.hpp"

namespace foregone::compaction {

using Tokens = std::int64_t;

// Estimates that need no tokenizer and err upwards, for hashes, Base64 and Chinese as for prose.
Tokens estimate(std::string_view text);
Tokens estimate(const WireMessage& message);
Tokens estimate(std::span<const WireMessage> messages);
Tokens estimate(const Conversation& conversation);

/// An excerpt of `text` that is estimated at `room` tokens or fewer.
std::string excerpt_within(std::string_view text, Tokens room);

/// Follows the size of a conversation's next request. It looks only at entries that it has not seen.
class Gauge {
 public:
  Tokens read(const Conversation& conversation);
  /// How many replies the model has given since the last compaction.
  [[nodiscard]] std::int64_t replies() const { return replies_; }

 private:
  std::size_t seen_ = 0;
  Tokens tokens_ = 0;
  std::int64_t replies_ = 0;
};

}  // namespace foregone::compaction
