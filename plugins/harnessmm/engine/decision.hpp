// The decision: a pure function of the messages, their receipts and the tools.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "admission.hpp"
#include "bank.hpp"
#include "episode.hpp"

namespace foregone::harnessmm {

struct Decision {
  enum class Kind : std::uint8_t {
    waiting,     ///< A call has no result yet.
    substitute,  ///< `eligible` holds the one action to run.
    defer,       ///< The bank has successors, and the model is to be asked instead.
    exhausted,
    refused,  ///< The bank is invalid or rejected.
  };
  struct Rejection {
    Node action;
    Obstacle obstacle;
  };

  Kind kind = Kind::waiting;
  Obstacle obstacle;  ///< For `defer` and `refused`.
  // The successors of the last call, once it has a result.
  std::vector<Node> eligible;
  std::vector<Rejection> rejected;
};

/// A bank, how far it has come, and what follows from that.
struct Standing {
  Episode episode;
  WrittenBank written;
  std::vector<Node> path;  ///< One for each of `episode.substituted`.
  Decision decision;

  /// An empty one if it could not be read.
  [[nodiscard]] const Bank& bank() const;
  [[nodiscard]] const ToolCall& root() const { return episode.root.message->calls[written.root]; }
  [[nodiscard]] Node last() const { return path.empty() ? kRoot : path.back(); }
  /// The result that the guard of the action at `path[index]`, or of the next one, is about.
  [[nodiscard]] const Step::Outcome& outcome_before(std::size_t index) const;
};

/// What follows the last step of an admitted bank.
Decision choose(const Standing& standing, const Catalogue& tools, const Limits& limits);

/// Nothing if the episode's steps are not a path through this bank.
std::optional<Standing> decide(Episode episode, WrittenBank written, const Catalogue& tools,
                               const Limits& limits);

/// Decides on the bank in the model's latest message; nothing if that has none. Its cost does not depend on
/// what stands before that message.
std::optional<Standing> decide(const std::deque<Entry>& entries, const Catalogue& tools,
                               const Limits& limits);

}  // namespace foregone::harnessmm
