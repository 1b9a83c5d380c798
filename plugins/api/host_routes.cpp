#include <algorithm>
#include <array>

#include "host/base/embedded.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/base/version.hpp"
#include "host/plugin/host.hpp"
#include "markdown.hpp"
#include "routes.hpp"

namespace foregone::api {
namespace {

Task<> describe_host(Host& host, Call& call) {
  json::array providers;
  for (const auto& endpoint : host.models().endpoints()) {
    providers.emplace_back(json::object{{"name", endpoint.name},
                                        {"key_variable", endpoint.key_variable},
                                        {"ready", endpoint.check_key().has_value()}});
  }
  return call.reply(json_text(json::object{{"version", version()},
                                           {"workspace", valid_utf8(host.workspace().string())},
                                           {"model", valid_utf8(host.models().default_model())},
                                           {"providers", providers}}));
}

/// A row's configuration is left out: it may hold keys.
Task<> list_plugins(Host& host, Call& call) {
  return call.reply_list("plugins", host.config().rows(), [&](const Row& row) {
    JsonObjectText out;
    out.text("id", row.plugin->id).text("summary", row.plugin->summary);
    return out.flag("mounted", host.is_mounted(row.plugin->id)).flag("disabled", row.disabled).finish();
  });
}

Task<> list_tools(Host& host, Call& call) {
  static constexpr std::array<std::string_view, 3> kEffects{"reads", "changes_workspace", "leaves_sandbox"};
  return call.reply_list("tools", host.tools().all(), [](const auto& row) {
    const auto& tool = *row.second;
    JsonObjectText out;
    out.text("name", tool.spec.name)
        .text("description", tool.spec.description)
        .text("headline", tool.headline);
    out.text("effect", kEffects.at(std::to_underlying(tool.effect)));
    return out.raw("parameters", compact_json(tool.spec.parameters)).finish();
  });
}

Task<> reply_with_schema(Call& call, std::string_view name) {
  const auto files = embedded_files();
  const auto found = std::ranges::find(files, fmt::format("schemas/{}", name), &EmbeddedFile::path);
  if (found == files.end())
    throw RequestRefused(404, "nothing is served at this path: see /api/openapi.json");
  return call.reply(std::string(found->content));
}

Task<> parse_markdown(Call& call) {
  std::vector<std::string> trees;
  // Some texts take the parser long, and must not hold up the sessions.
  co_await offload([&] {
    for (const auto& text : array_at(call.body, "texts")) trees.push_back(markdown_tree(text.get_string()));
  });
  co_await call.reply_list("trees", trees, std::identity());
}

}  // namespace

Operations host_operations(Host& host) {
  const auto with = [&](auto handler) { return std::bind_front(handler, std::ref(host)); };
  return {{"describeHost", with(describe_host)},
          {"listPlugins", with(list_plugins)},
          {"listTools", with(list_tools)},
          {"readDocument", [](Call& call) { return reply_with_schema(call, "openapi.json"); }},
          {"readSchema", [](Call& call) { return reply_with_schema(call, call.parameter("file")); }},
          {"parseMarkdown", parse_markdown}};
}

}  // namespace foregone::api
