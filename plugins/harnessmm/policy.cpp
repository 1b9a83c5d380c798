#include "policy.hpp"

namespace foregone::harnessmm {

Policy::Policy(const Config& config) {
  const auto& row = config.row(kPluginId);
  auto values = row.values;
  const auto count = [&](std::string_view key) {
    return static_cast<std::size_t>(integer_at(values, key).value());
  };
  enabled = !row.disabled && flag_at(values, "enabled");
  teaches = flag_at(values, "injectPlanInstruction");
  audited = flag_at(values, "auditLog");
  taught = text_at(values, "authoring") == "tag" ? Form::tag : Form::then;
  limits = {.actions = count("maximumCandidates"),
            .steps = count("maximumFastSteps"),
            .shortest_tag_chain = count("minimumChain")};
  values.erase("enabled");
  json = json_text(values);
}

}  // namespace foregone::harnessmm
