#pragma once

#include <optional>

#include "host/agent/prefix_draft.hpp"
#include "host/model/request.hpp"
#include "policy.hpp"
#include "record/ledger.hpp"

namespace foregone::harnessmm {

/// It must not outlive `dialogue`.
Catalogue tools_of(const Dialogue& dialogue);

/// Joins the engine to the record, for any dialogue. It keeps no state about one: all is read from the
/// conversation. A record that cannot be written stops reuse, never the turn.
class Reuse {
 public:
  Reuse(Home& home, Policy policy) : policy_(std::move(policy)), ledger_(home, policy_.audited) {}

  /// Adds the instruction and `then`.
  void teach(PrefixDraft& draft) const;

  /// The stored answer to a request; or nothing, once the model's note on what did not run is in the
  /// dialogue.
  std::optional<AssistantMessage> answer(ModelRequest& request);

  /// Records what the dialogue's latest message or result means. `witness` goes with a substituted call's
  /// result.
  void observe(Dialogue& dialogue, const std::optional<Witness>& witness = std::nullopt);

 private:
  AssistantMessage substitute(Dialogue& dialogue, const Standing& standing, const Catalogue& tools);
  void record(Dialogue& dialogue, const Standing& standing, const Catalogue& tools,
              const std::optional<Witness>& witness = std::nullopt);

  Policy policy_;
  Ledger ledger_;
};

}  // namespace foregone::harnessmm
