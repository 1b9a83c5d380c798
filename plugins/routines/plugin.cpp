// `routines`: stored steps that run with no model, and the guarded test runner.
#include "commands.hpp"
#include "host/base/embedded.hpp"
#include "host/plugin/context.hpp"
#include "run.hpp"
#include "test_runner.hpp"

namespace foregone {
namespace {

void apply(Context& context) {
  if (flag_at(context.config(), "guardedRun")) context.add_tool(routines::guarded_run_tool(context.host()));
  if (!flag_at(context.config(), "routineTool")) return;
  context.add_tool(routines::routine_tool());
  context.on<PrefixDraft>(std::bind_front(routines::advertise_routines, &context.host()));
}

}  // namespace

const Plugin& routines_plugin() {
  static const Plugin plugin{.id = routines::kPluginId,
                             .summary = "Runs stored steps and test files with no model",
                             .config_schema = embedded("schemas/config/routines.json"),
                             .apply = apply,
                             .commands = routines::commands()};
  return plugin;
}

}  // namespace foregone
