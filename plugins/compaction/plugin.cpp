// Keeps each request of an agent inside its model's context window.
#include "host/agent/agent.hpp"
#include "host/base/embedded.hpp"
#include "host/plugin/context.hpp"
#include "host/services/compactor.hpp"
#include "plan.hpp"
#include "summary.hpp"

namespace foregone::compaction {
namespace {

constexpr int kMostOverflows = 4;
constexpr Tokens kSmallestLearnedWindow = 8'192;
constexpr Tokens kFirstLookAtClearing = 50'000;
/// Even plain English takes a token for every so many bytes.
constexpr std::size_t kMostBytesInToken = 6;

Error too_long(std::string_view evidence) {
  return Error(
      "the prompt and instructions do not fit the model's context window ({}): save long text in a "
      "file and name it, or correct --context-window",
      evidence);
}

/// One agent's use of its window.
class Keeper {
 public:
  Keeper(Agent& agent, Tokens configured) : agent_(agent), configured_(configured) {}

  Tokens size() { return gauge_.read(conversation()); }

  [[nodiscard]] Budget budget() const {
    auto budget = budget_of(agent_.model());
    if (configured_ > 0) budget.window = configured_;
    if (const auto found = learned_.find(agent_.model()); found != learned_.end())
      budget.window = found->second;
    return budget;
  }

  Task<AssistantMessage> send(Next<LlmStream> next) {
    if (size() > budget().limit()) co_await make_room();
    if (size() > next_look_) clear_if_it_pays();
    for (int overflows = 1;; ++overflows) {
      try {
        co_return co_await next();
      } catch (const ProviderError& error) {
        if (error.kind != ProviderError::Kind::overflow) throw;
        if (overflows > kMostOverflows || !can_shrink()) throw too_long(error.what());
      }
      learn_from_overflow();
      if (!cut_newest_output()) co_await replace(plan_forced_summary(conversation(), budget()), false);
    }
  }

  Task<bool> compact(std::string focus) {
    co_await agent_.close_open_calls();
    const auto dropped = plan_forced_summary(conversation(), budget());
    if (dropped > 0) co_await replace(dropped, fits_with_summary(), std::move(focus));
    co_return dropped > 0;
  }

 private:
  [[nodiscard]] const Conversation& conversation() const { return agent_.conversation(); }

  /// A prompt that is nearly the whole request is no reason to give up the conversation before it.
  [[nodiscard]] bool can_shrink() const {
    const auto* request = conversation().last_user();
    if (request != nullptr && estimate(request->text) > estimate(conversation()) * 4 / 5) return false;
    return plan_forced_summary(conversation(), budget()) > 0;
  }

  bool fits_with_summary() {
    return size() + budget().summary() <= budget().window && conversation().prefix().model == agent_.model();
  }

  /// From the cheapest remedy to the dearest.
  Task<> make_room() {
    const auto shares = budget();
    const auto* request = conversation().last_user();
    if (request != nullptr && std::cmp_greater(request->text.size() / kMostBytesInToken, shares.window))
      throw too_long(fmt::format("{} tokens", shares.window));
    if (cut_newest_output() && size() <= shares.limit()) co_return;
    const auto clearing = plan_clearing(conversation(), shares);
    // Where the provider has counted more than the estimate, every estimate is too low by as much.
    const auto as_estimated = [&, counted = std::max(size(), clearing.before)](Tokens tokens) {
      return tokens * clearing.before / counted;
    };
    if (clearing.after <= as_estimated(shares.limit() * 3 / 5)) co_return clear(clearing);
    // A summary that frees little more than it takes would be asked for again at every step.
    const auto dropped = plan_summary(conversation(), shares, as_estimated(shares.recent()),
                                      as_estimated(shares.summary() * 3 / 2));
    if (dropped > 0) co_await replace(dropped, fits_with_summary());
  }

  bool cut_newest_output() {
    const auto cut = plan_cut(conversation(), budget());
    if (cut) log(*cut, "cut a tool output that is too long for the context window");
    return cut.has_value();
  }

  /// A look costs as much as the conversation is long, so it is taken only after growth by a quarter.
  void clear_if_it_pays() {
    const auto clearing = plan_clearing(conversation(), budget());
    if (pays(clearing, size(), gauge_.replies(), budget())) return clear(clearing);
    next_look_ = size() * 5 / 4;
  }

  void clear(const Clearing& clearing) { log(clearing.entry, "cleared old tool output from the context"); }

  Task<> replace(std::size_t messages, bool fits, std::string focus = "") {
    agent_.emit(Notice{"summarising the conversation to free context"});
    const SummaryOrder order{messages, budget(), fits, std::move(focus)};
    auto summary = co_await summarise(agent_, order);
    log({.dropped = messages, .summary = std::move(summary)});
  }

  void log(Compaction compaction, std::string_view notice = "") {
    if (!notice.empty()) agent_.emit(Notice{notice});
    agent_.append(std::move(compaction));
    next_look_ = kFirstLookAtClearing;
  }

  /// The true window is smaller than the request that was refused, whatever the configuration says.
  void learn_from_overflow() {
    const auto believed = budget().window;
    const auto refused = std::min(believed, std::max(size(), estimate(conversation()) / 2));
    learned_[agent_.model()] = std::min(believed, std::max(refused * 3 / 4, kSmallestLearnedWindow));
  }

  Agent& agent_;
  Tokens configured_;
  Gauge gauge_;
  Tokens next_look_ = kFirstLookAtClearing;
  std::map<std::string, Tokens> learned_;
};

class Keepers final : public Compactor {
 public:
  explicit Keepers(Tokens window) : window_(window) {}

  Keeper& of(Agent& agent) const { return agent.state<Keeper>(agent, window_); }
  ContextUse use(Agent& agent) override { return {of(agent).size(), of(agent).budget().window}; }
  Task<bool> compact(Agent& agent, std::string focus) override { return of(agent).compact(std::move(focus)); }

 private:
  Tokens window_;
};

void apply(Context& context) {
  auto& keepers = context.own<Keepers>(integer_at(context.config(), "contextWindow").value_or(0));
  context.provide<Compactor>(keepers);
  context.on<LlmStream>(
      [&keepers](ModelRequest& request, Next<LlmStream> next) {
        // With no model there is no window to keep to, and the request is about to say so.
        if (request.agent == nullptr || request.is_aside() || request.agent->model().empty()) return next();
        return keepers.of(*request.agent).send(next);
      },
      LlmStream::kBeforeProvider);
}

}  // namespace
}  // namespace foregone::compaction

namespace foregone {

const Plugin& compaction_plugin() {
  static const Plugin plugin{
      .id = "compaction",
      .summary = "Keeps each request inside the model's context window",
      .config_schema = embedded("schemas/config/compaction.json"),
      .provides = {Compactor::service_name},
      .apply = compaction::apply,
      .flags = {{"--context-window", "contextWindow", "TOKENS",
                 "The model's context window (default: by model)"}},
  };
  return plugin;
}

}  // namespace foregone
