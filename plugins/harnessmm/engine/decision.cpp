#include "decision.hpp"

#include <algorithm>

namespace foregone::harnessmm {
namespace {

using Kind = Decision::Kind;

/// What rules out every successor, whatever its guard says.
std::optional<Obstacle> failure_of_step(const Standing& standing) {
  const auto& result = *standing.outcome_before(standing.path.size()).result;
  if (result.fate != ToolResult::Fate::ran || result.receipt.is_error()) {
    const bool interrupted = result.fate == ToolResult::Fate::interrupted;
    return Obstacle{reason::kNativeError, interrupted ? "the call was interrupted" : "the call failed"};
  }
  if (!standing.path.empty()) return std::nullopt;
  for (const auto& other : standing.episode.root.outcomes) {
    if (other.result != &result && !succeeded(other.result->receipt)) {
      return Obstacle{reason::kSiblingFailed, "another call in the message did not succeed"};
    }
  }
  return std::nullopt;
}

std::optional<Obstacle> obstacle_to(const Action& action, const Standing& standing) {
  for (const auto needed : action.dependencies) {
    if (needed != kRoot && std::ranges::find(standing.path, needed) == standing.path.end()) {
      return Obstacle{reason::kDependencyMissing,
                      fmt::format("{} has not run", standing.bank().id_of(needed))};
    }
  }
  auto judged = judge(action.guard, standing.outcome_before(standing.path.size()).result->receipt);
  if (judged.truth == Truth::yes) return std::nullopt;
  return Obstacle{judged.truth == Truth::no ? reason::kGuardFalse : reason::kUnknown, std::move(judged.why)};
}

/// Why the model is asked, given how each successor fared; nothing if the one eligible action is to run.
std::optional<Obstacle> reason_to_defer(const Decision& decision, const Standing& standing,
                                        const Catalogue& tools, const Limits& limits) {
  if (decision.eligible.size() > 1) return Obstacle{reason::kAmbiguous, "several guards held"};
  // Beside a guard that may have held too, one that did is not known to be the only one.
  for (const auto& rejection : decision.rejected) {
    if (rejection.obstacle.reason == reason::kUnknown) return rejection.obstacle;
  }
  if (decision.eligible.empty()) return decision.rejected.front().obstacle;
  if (standing.episode.broken_by == Episode::Break::user_message) {
    return Obstacle{reason::kUserMessage, "the user spoke first"};
  }
  if (standing.episode.broken_by == Episode::Break::resumption) {
    return Obstacle{reason::kResumed, "the turn was stopped and resumed"};
  }
  if (standing.path.size() >= limits.steps) {
    return Obstacle{reason::kStepCap, fmt::format("at most {} run in a row", limits.steps)};
  }
  return check_live(standing.bank().actions[decision.eligible.front()], tools);
}

}  // namespace

Decision choose(const Standing& standing, const Catalogue& tools, const Limits& limits) {
  const auto& episode = standing.episode;
  if (!(standing.path.empty() ? episode.root : episode.substituted.back()).finished()) return {};
  const auto& actions = standing.bank().actions;
  const auto successors = standing.bank().successors(standing.last());
  if (successors.empty()) return {Kind::exhausted};

  Decision decision;
  const auto failed = failure_of_step(standing);
  for (const auto next : successors) {
    if (auto obstacle = failed ? failed : obstacle_to(actions[next], standing)) {
      decision.rejected.push_back({next, std::move(*obstacle)});
    } else {
      decision.eligible.push_back(next);
    }
  }
  const auto is_needless_else = [&](const Decision::Rejection& rejection) {
    return actions[rejection.action].is_else() && rejection.obstacle.reason == reason::kGuardFalse;
  };
  if (decision.eligible.empty() && std::ranges::all_of(decision.rejected, is_needless_else)) {
    return {Kind::exhausted};
  }
  const auto deferral = reason_to_defer(decision, standing, tools, limits);
  decision.kind = deferral ? Kind::defer : Kind::substitute;
  decision.obstacle = deferral.value_or(Obstacle{});
  return decision;
}

const Bank& Standing::bank() const {
  static const Bank none;
  return written.bank ? *written.bank : none;
}

const Step::Outcome& Standing::outcome_before(std::size_t index) const {
  return index == 0 ? episode.root.outcomes.at(written.root)
                    : episode.substituted.at(index - 1).outcomes.at(0);
}

std::optional<Standing> decide(Episode episode, WrittenBank written, const Catalogue& tools,
                               const Limits& limits) {
  Standing standing{std::move(episode), std::move(written)};
  for (const auto& step : standing.episode.substituted) {
    const auto node = standing.bank().find(step.message->mark).value_or(kRoot);
    if (node == kRoot || standing.bank().actions[node].after != standing.last()) return std::nullopt;
    standing.path.push_back(node);
  }
  // A bank that has taken a step was admitted; each further action is checked when its turn comes.
  auto refusal =
      standing.path.empty() ? admit(standing.written, standing.root(), tools, limits) : std::nullopt;
  standing.decision =
      refusal ? Decision{Kind::refused, std::move(*refusal)} : choose(standing, tools, limits);
  return standing;
}

std::optional<Standing> decide(const std::deque<Entry>& entries, const Catalogue& tools,
                               const Limits& limits) {
  auto episode = latest_episode(entries);
  auto written = episode ? read_bank(*episode->root.message, tools, limits.bytes) : std::nullopt;
  if (!written) return std::nullopt;
  return decide(std::move(*episode), std::move(*written), tools, limits);
}

}  // namespace foregone::harnessmm
