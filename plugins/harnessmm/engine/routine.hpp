// A routine's steps as a root and a bank, and a bank that has run as a routine's steps.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "decision.hpp"
#include "host/services/routine_engine.hpp"

namespace foregone::harnessmm {

inline constexpr Limits kRoutineLimits{.actions = 256, .steps = 256, .bytes = std::size_t{1} << 20U};

struct Routine {
  Action root;
  Bank bank;
};

/// Throws `EntryError` unless the steps are admitted. Unlike a model's bank, they may repeat the root.
Routine read_routine(std::string_view steps, const Catalogue& tools);

/// Why the receipt does not prove the expectation; nothing if it does.
std::optional<std::string> unmet(const Guard& expectation, const Receipt& receipt);

/// The calls of the root's message and the steps after them, up to the first that has no certificate or did
/// not meet its expectation. Nothing if that leaves no certified step.
std::optional<CertifiedChain> certified_chain(const Standing& standing, const Catalogue& tools,
                                              const std::function<bool(const Step&)>& is_certified);

}  // namespace foregone::harnessmm
