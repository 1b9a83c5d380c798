#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "artifacts.hpp"
#include "host/agent/agent.hpp"
#include "host/base/json.hpp"
#include "store.hpp"

namespace foregone::tasks {

/// What the roles of one running task share.
struct Crew {
  Host& host;
  const json::object& config;
  Journal& journal;

  [[nodiscard]] const State& state() const { return journal.state(); }
  [[nodiscard]] Shelf shelf() const { return Shelf(journal.folder()); }
  [[nodiscard]] std::int64_t setting(std::string_view key) const {
    return integer_at(config, key).value_or(0);
  }

  /// For an agent that plays `role`, on the subtask `index` if it is a Specialist. It has no tools yet. What
  /// it does and costs goes into the journal.
  [[nodiscard]] AgentOptions options_for(std::string_view role,
                                         std::optional<std::int64_t> index = std::nullopt) const;
};

/// Throws what no other plan could mend: an interruption, a log that cannot be written, or bad usage such as
/// a missing key.
void throw_if_fatal(const TurnResult& turn);

/// The model of each role that has none in the configuration.
std::string model_of(Host& host, const State& state);

}  // namespace foregone::tasks
