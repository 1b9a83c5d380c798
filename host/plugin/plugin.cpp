#include "host/plugin/plugin.hpp"

#include "host/base/embedded.hpp"

namespace foregone {

const Plugin& agent_plugin() {
  static const Plugin plugin{
      .id = "agent",
      .summary = "The loop: its model, step limit and retries",
      .config_schema = embedded("schemas/config/agent.json"),
      .flags = {{"-m,--model", "model", "PROVIDER/MODEL", "The model, such as deepseek/deepseek-flash",
                 "FOREGONE_MODEL"},
                {"--effort", "effort", "LEVEL", "How hard the model thinks: none, low, medium, high or more"},
                {"--max-steps", "maxSteps", "N", "Most steps in a turn (default 250)"}},
  };
  return plugin;
}

}  // namespace foregone
