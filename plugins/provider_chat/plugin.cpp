#include "host/model/chat_assembly.hpp"
#include "host/model/chat_encoding.hpp"
#include "host/model/http_provider.hpp"
#include "host/plugin/context.hpp"

namespace foregone {
namespace {

void apply(Context& context) {
  const WireFormat format{
      Wire::chat, "/chat/completions", encode_chat_request,
      []() -> std::unique_ptr<ReplyAssembly> { return std::make_unique<ChatAssembly>(); }};
  context.keep(add_http_providers(context.host().models(), format));
}

}  // namespace

const Plugin& provider_chat_plugin() {
  static const Plugin plugin{
      .id = "provider-chat",
      .summary = "Models that speak Chat Completions: DeepSeek, Gemini, OpenRouter, Ollama",
      .apply = apply};
  return plugin;
}

}  // namespace foregone
