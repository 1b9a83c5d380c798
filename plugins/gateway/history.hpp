#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "envelope.hpp"
#include "memo.hpp"
#include "toolset.hpp"

namespace foregone::gateway {

/// What became of a chain that had ended, kept to spare the conversation's later requests the work.
struct FoldedChain {
  std::weak_ptr<const Toolset> tools;
  std::string source;      ///< All the request's text that it depends on, from the message before the root.
  std::size_t length = 0;  ///< How many of the client's messages it stands for.
  std::vector<std::string> upstream;
};

/// A name for a new bank, which shows the session that it was written in.
std::string name_bank(std::string_view session);

/// A client's messages as the model is to see them: banks restored, results folded, notes added. What it
/// makes of a chain depends on nothing after the next assistant message, so each request extends the one
/// before.
class History {
 public:
  struct Means {
    const Sealer& sealer;
    Memo<FoldedChain>& chains;
    const ReuseProxy* reuse;  ///< Null if reuse is off.
    bool needs_reasoning;     ///< The provider wants reasoning even in a message that no model wrote.
    bool restores;  ///< False if the reply will pass unread: a model that saw banks might write another.
  };
  /// `messages` are views into one text, and must outlive it.
  History(std::span<const Message> messages, const Occasion& occasion, const Means& means);

  /// Reads on, by about `bytes` of the client's text. False once all is read; the fields below are then
  /// ready.
  bool advance(std::size_t bytes);

  /// The JSON of each message.
  std::vector<std::string_view> upstream;
  /// The chain that no later assistant message has ended, if there is one; and its bank's name.
  std::unique_ptr<Stretch> open_chain;
  std::string open_bank;

 private:
  struct Opened {
    AssistantMessage message;
    std::string payload;
  };
  [[nodiscard]] std::optional<Opened> open(std::size_t at) const;
  [[nodiscard]] std::vector<const Message*> results_after(std::size_t at,
                                                          const std::vector<ToolCall>& calls) const;
  [[nodiscard]] ToolResult read_result(const ToolCall& call, const Message& result) const;
  [[nodiscard]] std::string_view source_from(std::size_t at) const;
  std::size_t take(std::size_t at);
  [[nodiscard]] bool open_chain_is_copy() const;
  std::size_t take_remembered(std::size_t at);
  void remember(std::size_t at, std::size_t end, std::size_t first_added);
  std::size_t take_chain(std::size_t at, Opened root);
  std::size_t take_steps(std::size_t at, Stretch& chain, std::string_view bank, std::string& attachments);
  void conclude(Stretch& chain, std::size_t end) const;
  void add_root(const Message& source, const AssistantMessage& written);
  void add_plain(const Message& message);
  void add(std::string json);

  std::span<const Message> messages_;
  Occasion occasion_;
  Means means_;
  std::size_t next_ = 0;
  std::string_view last_root_;
  std::deque<std::string> rewritten_;
  std::vector<std::shared_ptr<const FoldedChain>> remembered_;
};

}  // namespace foregone::gateway
