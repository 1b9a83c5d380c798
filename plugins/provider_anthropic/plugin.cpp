#include "assembly.hpp"
#include "encoding.hpp"
#include "host/model/http_provider.hpp"
#include "host/plugin/context.hpp"

namespace foregone {
namespace {

void apply(Context& context) {
  const WireFormat format{
      Wire::anthropic, "/v1/messages", provider_anthropic::encode_request,
      []() -> std::unique_ptr<ReplyAssembly> { return std::make_unique<provider_anthropic::Assembly>(); }};
  context.keep(add_http_providers(context.host().models(), format));
}

}  // namespace

const Plugin& provider_anthropic_plugin() {
  static const Plugin plugin{
      .id = "provider-anthropic", .summary = "Models that speak Anthropic Messages", .apply = apply};
  return plugin;
}

}  // namespace foregone
