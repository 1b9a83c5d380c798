#pragma once

#include "host/plugin/host.hpp"
#include "host/services/detectors.hpp"
#include "learned/shapes.hpp"
#include "learned/store.hpp"
#include "opening.hpp"

namespace foregone::fast_path {

/// The three tiers, in front of the provider and as a service.
class FastPath final : public Detectors {
 public:
  enum class Learning : std::uint8_t { on_repeat, on_miss, off };
  FastPath(Host& host, Learning learning)
      : host_(host), learning_(learning), store_(host.home(), host.workspace()), shapes_(host.home()) {}

  /// The listener for `llm/stream`. No fault of the fast path's own ends a turn: the model is asked instead.
  Task<AssistantMessage> answer(ModelRequest& request, Next<LlmStream> next);

  /// Removes the session's prompts, and the candidates whose tests hold them.
  static void erase_session(Host& host, std::string_view session);

  Task<std::optional<Detection>> try_prompt(std::string prompt) override;
  Task<Result<Detection>> learn(Agent& agent, std::string prompt) override;
  std::vector<Detector> list() override;
  std::optional<Detector> find(std::string_view name) override;
  Task<Result<void>> test(std::string name) override;
  void erase(std::string_view name) override;
  Task<std::string> promote(std::string name) override;
  [[nodiscard]] std::string json(const Detector& detector) const override;

 private:
  /// `live` is null for a trial, which leaves no trace.
  Task<std::optional<Detection>> ask_learned(std::vector<StoredDetector> triggered, std::string prompt,
                                             Dialogue* live);
  Task<std::optional<Detection>> detect(ModelRequest& request, Opening opening,
                                        std::optional<std::string> shape);
  Task<Result<Detection>> learn_from(Agent& agent, std::string prompt, std::optional<Example> earlier);
  std::vector<std::string> recent_prompts(const Agent& agent, const Detector& detector);
  StoredDetector learned(std::string_view name);

  Host& host_;
  Learning learning_;
  Store store_;
  Shapes shapes_;
};

}  // namespace foregone::fast_path
