#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/model/request.hpp"

namespace foregone {

/// What the model is to see at the start of every request, before it is frozen in the log. Listeners add
/// sections and may change the tools' schemas. They put no clock in it.
struct PrefixDraft {
  static constexpr std::string_view name = "prompt/draft";
  using Input = PrefixDraft;

  Dialogue& dialogue;
  Agent* agent;  ///< The dialogue, if it is an agent.
  std::vector<std::string> sections;
  std::vector<ToolSpec> tools;
};

}  // namespace foregone
