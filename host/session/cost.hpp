#pragma once

#include <optional>

#include "host/session/conversation.hpp"

namespace foregone {

/// What some work took of a model, and what reuse spared it.
struct Cost {
  Usage usage;
  int model_requests = 0;
  int substitutions = 0;

  Cost& operator+=(const Cost& other);
};

/// Nothing for an entry that is neither a model's reply nor a substitution for one.
std::optional<Cost> cost_of(const Entry& entry);
Cost cost_of(const Conversation& conversation);

}  // namespace foregone
