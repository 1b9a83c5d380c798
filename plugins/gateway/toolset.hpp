#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clients.hpp"
#include "host/plugin/waterfall.hpp"
#include "host/services/reuse_proxy.hpp"

namespace foregone::gateway {

/// A request's `tools`: the live schemas, the client that they show it to be, and what the model sees of
/// them.
struct Toolset {
  /// Reads the JSON list `source`. Only a known client's model is taught, since no other's bank could run.
  static std::shared_ptr<const Toolset> of(std::string_view source, std::span<const Client> clients,
                                           const Events& events);

  /// What `text` proves, by the client's rules.
  [[nodiscard]] ToolResult result_of(const ToolCall& call, std::string text) const;

  ToolRegistry::Tools live;
  std::shared_ptr<const LiveTool> shell;
  const Client* client = nullptr;
  std::string taught;       ///< The list as the model sees it; empty if that is the client's own.
  std::string instruction;  ///< For the end of the system prompt.
};

/// What a dialogue's entries do not say.
struct Occasion {
  std::string session;
  std::int64_t digest = 0;
  std::shared_ptr<const Toolset> tools;
};

/// A stretch of a client's conversation, as entries. Nothing is stored.
class Stretch final : public RelayedDialogue {
 public:
  explicit Stretch(Occasion occasion) : occasion_(std::move(occasion)) {}

  [[nodiscard]] const std::string& id() const override { return occasion_.session; }
  [[nodiscard]] std::int64_t request_digest() const override { return occasion_.digest; }
  void postpone(std::function<void()> write) override { postponed_.push_back(std::move(write)); }
  void catch_up() override;
  [[nodiscard]] const Conversation& conversation() const override { return conversation_; }
  const Entry& append(Entry entry) override { return conversation_.add(std::move(entry)); }
  [[nodiscard]] std::shared_ptr<const LiveTool> tool(std::string_view name) const override;
  [[nodiscard]] std::shared_ptr<const LiveTool> shell_tool() const override { return occasion_.tools->shell; }
  void emit(const Event& event) override;

  /// Appends a model's message that holds the bank `name`. The record tells banks apart by their calls' ids,
  /// which some servers repeat, so here those are made from the name.
  const AssistantMessage& append_root(AssistantMessage message, std::string_view name);

 private:
  Occasion occasion_;
  Conversation conversation_;
  std::vector<std::function<void()>> postponed_;
};

}  // namespace foregone::gateway
