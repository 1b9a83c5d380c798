#pragma once

#include <memory>
#include <string>

#include "chat_request.hpp"
#include "completion.hpp"
#include "history.hpp"
#include "host/plugin/host.hpp"
#include "metrics.hpp"
#include "relay.hpp"

namespace foregone::gateway {

/// The routes' handlers. No answer depends on an earlier request.
class Gateway {
 public:
  /// Mounts what may answer on `llm/stream`. Throws `UsageError` if the model or a rule is unfit.
  explicit Gateway(Host& host);

  Task<> complete(Exchange& exchange);
  Task<> list_models(Exchange& exchange) const;
  Task<> show_metrics(Exchange& exchange);

 private:
  /// All that is needed of a request once its body is gone.
  struct Turn {
    Occasion occasion;
    std::unique_ptr<Stretch> dialogue;
    std::string bank;
    std::string place;  ///< Of the reply.
    bool is_aside = false;
    ReplyForm form;
    Errand errand;
    bool relayed = false;
  };

  Task<> prepare(Turn& turn, std::string body);
  void open_dialogue(Turn& turn, const ChatRequest& request, History& history, bool may_hold_bank) const;
  std::shared_ptr<const Toolset> toolset(std::string_view source);
  bool disguise(const Turn& turn, AssistantMessage& message) const;
  Task<AssistantMessage> ask_provider(Turn& turn, Exchange& exchange, ModelRequest& request);
  ServerReply answer_with(Turn& turn, AssistantMessage message);

  Host& host_;
  Endpoint endpoint_;
  std::string model_;
  bool needs_reasoning_;
  bool fast_beside_instructions_;
  Conversation apart_;  ///< Stands for a request that no listener may answer.
  std::vector<Client> clients_;
  Sealer sealer_;
  ReuseProxy* reuse_;
  Memo<Toolset> toolsets_;
  Memo<FoldedChain> chains_;
  Metrics metrics_;
};

}  // namespace foregone::gateway
