#include "assembly.hpp"
#include "encoding.hpp"
#include "host/model/http_provider.hpp"
#include "host/plugin/context.hpp"

namespace foregone {
namespace {

void apply(Context& context) {
  const WireFormat format{
      Wire::responses, "/responses", provider_responses::encode_request,
      []() -> std::unique_ptr<ReplyAssembly> { return std::make_unique<provider_responses::Assembly>(); }};
  context.keep(add_http_providers(context.host().models(), format));
}

}  // namespace

const Plugin& provider_responses_plugin() {
  static const Plugin plugin{
      .id = "provider-responses", .summary = "Models that speak OpenAI Responses", .apply = apply};
  return plugin;
}

}  // namespace foregone
