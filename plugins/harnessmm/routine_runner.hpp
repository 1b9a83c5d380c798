#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/plugin/host.hpp"
#include "host/services/routine_engine.hpp"
#include "record/ledger.hpp"

namespace foregone::harnessmm {

/// Joins the engine to the record for routines: banks whose root, too, is written down.
class RoutineRunner final : public RoutineEngine {
 public:
  RoutineRunner(Host& host, bool audited) : host_(host), ledger_(host.home(), audited) {}

  [[nodiscard]] std::optional<StepFault> check(const Agent& agent, std::string_view steps) const override;
  Task<RoutineRun> run(Agent& agent, std::string steps) override;
  std::vector<CertifiedChain> certified_chains(std::string_view session) override;

 private:
  Host& host_;
  Ledger ledger_;
};

}  // namespace foregone::harnessmm
