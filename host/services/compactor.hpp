#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "host/base/async.hpp"

namespace foregone {

class Agent;

struct ContextUse {
  std::int64_t tokens = 0;  ///< Of the next request: as the provider counted, plus an estimate of the rest.
  std::int64_t window = 0;
};

/// Keeps an agent's requests inside its model's context window.
class Compactor {
 public:
  static constexpr std::string_view service_name = "compactor";
  virtual ~Compactor() = default;

  virtual ContextUse use(Agent& agent) = 0;
  /// Between turns: has the model summarise the conversation, with an eye on `focus` if that is not empty.
  /// False if there is too little to summarise.
  virtual Task<bool> compact(Agent& agent, std::string focus) = 0;
};

}  // namespace foregone
