// Requests in the form of Chat Completions.
#pragma once

#include <string>
#include <string_view>

#include "host/model/request_body.hpp"

namespace foregone {

/// What a provider or a model demands beyond the common form.
struct ChatDialect {
  bool needs_reasoning = false;  ///< DeepSeek: every assistant message has reasoning, and content.
  bool needs_signature = false;  ///< Gemini: a message's first call has a thought signature.
  bool short_ids = false;        ///< Mistral: a call id is nine letters and digits.
  bool binds_reasoning =
      false;  ///< Claude: signed reasoning holds only under the prefix that it was made in.

  static ChatDialect of(std::string_view provider, std::string_view model);
};

/// Appends the message, or one for each result, each with a comma before it.
void encode_chat_message(std::string& out, const WireMessage& message, const ChatDialect& dialect);

RequestBody encode_chat_request(const Question& question);

}  // namespace foregone
