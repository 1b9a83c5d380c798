#include "host/plugin/plugin.hpp"
#include "assembly.hpp"
#include "encoding.hpp"
#include "host/model/http_provider.hpp"

namespace foregone {
namespace {

void apply(Context& context) {
  add_http_providers(context, {Wire::anthropic, "/v1/messages", provider_anthropic::encode_request,
                               []() -> std::unique_ptr<ReplyAssembly> {
                                 return std::make_unique<provider_anthropic::Assembly>();
                               }});
}

}  // namespace

const Plugin& provider_anthropic_plugin() {
  static const Plugin plugin{
      .id = "provider-anthropic", .summary = "Models that speak Anthropic Messages", .apply = apply};
  return plugin;
}

}  // namespace foregone
