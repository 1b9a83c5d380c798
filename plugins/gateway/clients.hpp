#pragma once

#include <map>
#include <string>
#include <vector>

#include "result_rule.hpp"

namespace foregone::gateway {

/// A kind of agent: how it is recognised, and how its results read.
struct Client {
  explicit Client(const json::object& row);

  /// Whether `tool` is the one by which this client is known.
  [[nodiscard]] bool is_marked_by(const ToolSpec& tool) const;

  std::string name;
  std::map<std::string, ResultRule, std::less<>> rules;

 private:
  std::string tool_;
  std::vector<std::string> arguments_;
  Pattern description_;
};

/// The configured clients, then the shipped ones. A row with a shipped client's name is laid over that, key
/// by key. Throws `UsageError`.
std::vector<Client> known_clients(const json::array& configured);

}  // namespace foregone::gateway
