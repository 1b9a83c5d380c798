#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "host/model/chat_assembly.hpp"

namespace foregone::gateway {

/// Turns a model's message into the one that the client is to get. False if the two are the same.
using Disguise = std::function<bool(AssistantMessage&)>;

/// Passes a streamed reply on, with no I/O. Events go out unchanged and at once until one holds a call, may
/// open a tag, or finishes the reply. From there they wait for the end, which shows whether they hold a bank.
class ReplyFilter {
 public:
  /// The bytes to send for one event's data. Throws `ProviderError` as `ReplyAssembly::take` does.
  std::string take(std::string_view data);
  /// The bytes that were held back, without `[DONE]`. Throws `ProviderError` if the reply was cut.
  std::string finish(const Disguise& disguise);

  [[nodiscard]] ReplyAssembly::Stage stage() const { return assembly_.stage(); }
  [[nodiscard]] AssistantMessage written() const { return assembly_.so_far(); }

 private:
  std::string release();
  std::string release_text(std::size_t end);

  ChatAssembly assembly_;
  std::vector<std::string> held_;
  std::size_t held_bytes_ = 0;
  std::size_t shown_ = 0;  ///< How much of the text has gone out.
  bool has_calls_ = false;
  bool has_tag_ = false;
};

/// The same for a reply in one piece. What is no completion comes back as it is.
std::string filter_completion(std::string body, const Disguise& disguise);

}  // namespace foregone::gateway
