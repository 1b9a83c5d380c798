// `fast-path`: what can be computed is answered without a model.
#include "commands.hpp"
#include "fast_path.hpp"
#include "host/base/embedded.hpp"
#include "host/plugin/context.hpp"

namespace foregone {
namespace {

using fast_path::FastPath;

void apply(Context& context) {
  using enum FastPath::Learning;
  const auto learn = text_at(context.config(), "learn");
  auto& path = context.own<FastPath>(context.host(), learn == "off"       ? off
                                                     : learn == "on-miss" ? on_miss
                                                                          : on_repeat);
  context.provide<Detectors>(path);
  if (flag_at(context.config(), "enabled"))
    context.on<LlmStream>(std::bind_front(&FastPath::answer, &path), LlmStream::kFastPath);
}

}  // namespace

const Plugin& fast_path_plugin() {
  static const Plugin plugin{
      .id = "fast-path",
      .summary = "Answers what can be computed, without a model",
      .config_schema = embedded("schemas/config/fast-path.json"),
      .provides = {Detectors::service_name},
      .apply = apply,
      .commands = fast_path::commands(),
      .flags = {{.name = "--no-fast-path", .key = "enabled", .help = "Send every prompt to the model"}},
      .erase_session = FastPath::erase_session};
  return plugin;
}

}  // namespace foregone
