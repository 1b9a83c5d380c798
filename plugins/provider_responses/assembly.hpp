#pragma once

#include <vector>

#include "host/model/reply_assembly.hpp"

namespace foregone::provider_responses {

/// The name under which a reply's layout, and a conversation's encoding, are kept.
inline constexpr std::string_view kWire = "responses";

/// A Responses reply. Deltas are only for show: the reply is made of the finished items.
class Assembly final : public ReplyAssembly {
 private:
  bool absorb(const json::object& event, std::string_view source) override;
  void settle() override;
  void close(const json::object& response);

  std::vector<json::object> items_;
};

}  // namespace foregone::provider_responses
