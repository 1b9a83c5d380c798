// What the three wires have in common when they write a request.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/json_text.hpp"
#include "host/model/endpoint.hpp"
#include "host/session/conversation.hpp"

namespace foregone {

/// All that a request is made from.
struct Question {
  const Endpoint& endpoint;
  std::string_view model;  ///< Without its provider.
  const Conversation& conversation;
  std::string_view session;
};

/// A JSON object that ends with the list of messages. Each message is written with a comma before it.
struct RequestBody {
  std::string opening;
  std::string lead;          ///< Messages before the conversation's.
  std::string_view history;  ///< From `Conversation::encoded`, and valid as long as that is.
  std::string tail;          ///< Messages after those.

  /// Opens the list `key` after `fields` and the endpoint's extra ones, of which a null removes a field.
  RequestBody(JsonObjectText fields, const Endpoint& endpoint, std::string_view key);
  [[nodiscard]] std::vector<std::string_view> parts() const;
};

/// A name that any provider accepts, whatever a model has made up.
std::string wire_name(std::string_view name);
/// `text`, or a stand-in if it is blank, which providers refuse.
std::string_view not_blank(std::string_view text);
/// A tool's schema as a plain object: Anthropic and OpenAI refuse a choice at its top level. The host still
/// checks arguments against all of it.
std::string plain_object_schema(std::string_view schema);

/// The parts of a reply in the order in which they came, kept as its `opaque` under the name of a wire, for
/// providers that sign that order.
class ReplyLayout {
 public:
  void add_item(std::string_view json) { add_element(parts_, json); }
  /// Stands for one of the message's calls, which are stored already. `item_id` may be empty.
  void add_call(std::size_t position, std::string_view item_id);
  [[nodiscard]] std::string opaque(std::string_view wire) const;

  using CallWriter = std::function<std::string(const ToolCall&, std::string_view item_id)>;
  /// The elements that a message's layout stands for; empty if it has none for `wire`.
  static std::string replay(const AssistantMessage& message, std::string_view wire,
                            const CallWriter& write_call);

 private:
  std::string parts_;
};

}  // namespace foregone
