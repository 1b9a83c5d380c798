#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <variant>
#include <vector>

#include "host/session/entry.hpp"

namespace foregone {

/// A text and what has been folded into it, as views into the entries of a `Conversation`.
struct FoldedText {
  std::vector<std::string_view> parts;
  std::shared_ptr<const std::string> own;  ///< What the first part views, once the entries have let go of it.

  [[nodiscard]] std::string str() const;
};

/// `text`; or, if it has over `limit` bytes, its start and end around a mark, in at most that many.
std::string excerpt(std::string_view text, std::size_t limit);

struct WireUser {
  FoldedText text;

  /// What has been folded in after the user's own words.
  [[nodiscard]] std::string output() const;
};

/// It has no calls that the host wrote.
struct WireAssistant {
  const AssistantMessage* message;
  /// Written under an earlier prefix. What a provider has bound to that prefix must not be sent.
  bool stale = false;
  /// Written by another model than the present one, so its `opaque` parts mean nothing here.
  bool foreign = false;
};

struct WireResult {
  const ToolCall* call;
  FoldedText text;
  bool is_error = false;
};

/// The results of all the calls in the assistant message before it.
struct WireResults {
  std::vector<WireResult> results;
};

/// A message as providers are to see it.
using WireMessage = std::variant<WireUser, WireAssistant, WireResults>;

/// A session's entries, and the request that they stand for. This is the one place where a log becomes
/// a request; adding an entry costs the same however many there are.
class Conversation {
 public:
  Conversation() = default;
  Conversation(const Conversation&) = delete;
  Conversation& operator=(const Conversation&) = delete;

  /// The returned entry stays where it is for as long as the conversation lives.
  const Entry& add(Entry entry);

  /// Makes an empty conversation start with the request of `other`, which must not change while this lives.
  void branch_from(const Conversation& other);

  /// Those that a compaction took out of the request have lost their bulk: outputs, arguments, reasoning.
  /// `SessionLog::read` has them whole.
  [[nodiscard]] const std::deque<Entry>& entries() const { return entries_; }
  /// The position of the first that no summary stands for.
  [[nodiscard]] std::size_t first_whole_entry() const { return without_bulk_; }
  /// The latest prefix; an empty one before the first.
  [[nodiscard]] const Prefix& prefix() const;
  [[nodiscard]] std::span<const WireMessage> messages() const { return messages_; }
  /// The user's newest message; null before the first.
  [[nodiscard]] const UserMessage* last_user() const { return request_; }
  /// The newest assistant message, whoever wrote it; null before the first.
  [[nodiscard]] const AssistantMessage* last_assistant() const { return calling_; }
  /// Its calls that have no result yet, in order.
  [[nodiscard]] std::span<const ToolCall> open_calls() const;
  [[nodiscard]] bool has_call(std::string_view id) const { return call_ids_.contains(id); }

  using Encoder = std::function<void(std::string& out, const WireMessage&)>;
  /// What `encoder` appends for each of the first `count` messages. The bytes are kept under the name
  /// `format`, so only new and changed messages are encoded. Valid until the next `add` or `encoded`.
  std::string_view encoded(std::string_view format, std::size_t count, const Encoder& encoder) const;

 private:
  void fold(const Prefix& prefix);
  void fold(const UserMessage& message);
  void fold(const AssistantMessage& message);
  void fold(const ToolResult& result);
  void fold(const Note& note);
  void fold(const Compaction& compaction);
  void trim_outputs(std::size_t messages, std::size_t limit);
  void replace_with_summary(std::size_t messages, std::string_view summary);
  [[nodiscard]] std::size_t first_entry_of(std::size_t message) const;
  FoldedText& reopen(std::string_view call_id);
  void changed_from(std::size_t message);

  std::deque<Entry> entries_;
  std::vector<WireMessage> messages_;
  std::vector<std::size_t> first_entries_;  ///< For each message, the position of the entry that began it.
  std::size_t without_output_ = 0;          ///< The entries before this position hold no tool output.
  std::size_t without_bulk_ = 0;
  const Prefix* prefix_ = nullptr;
  const UserMessage* request_ = nullptr;
  std::size_t request_position_ = 0;
  const AssistantMessage* calling_ = nullptr;
  std::size_t answered_ = 0;
  std::unordered_set<std::string_view> call_ids_;

  struct Encoding {
    std::string format;
    std::string bytes;
    std::vector<std::size_t> ends;
  };
  mutable Encoding encoding_;
};

}  // namespace foregone
