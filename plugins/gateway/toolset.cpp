#include "toolset.hpp"

#include <algorithm>
#include <utility>

#include "host/agent/prefix_draft.hpp"
#include "host/base/json_text.hpp"
#include "host/base/log.hpp"
#include "message.hpp"

namespace foregone::gateway {
namespace {

ToolSpec spec_of(const Fields& function) {
  const auto parameters = function.raw("parameters");
  return {function.text("name"), function.text("description"),
          std::string(parameters.empty() ? "{}" : parameters)};
}

const ResultRule* rule_for(const Client* client, std::string_view tool) {
  if (client == nullptr) return nullptr;
  const auto found = client->rules.find(tool);
  return found != client->rules.end() ? &found->second : nullptr;
}

/// Spares the model the guards that would always be unknown.
std::string caveat(const Toolset& tools) {
  std::vector<std::string_view> readable;
  for (const auto& [name, tool] : tools.live) {
    if (rule_for(tools.client, name) != nullptr) readable.push_back(name);
  }
  const bool merged = tools.shell && !rule_for(tools.client, tools.shell->spec.name)->shows_stdout();
  return fmt::format(" Here a chain goes on only after {}, and not after a pipeline{}.",
                     fmt::join(readable, ", "), merged ? "; of a command, expect only return_code" : "");
}

void teach(const std::shared_ptr<Toolset>& tools, std::string_view source, const Events& events) {
  Stretch nobody({.tools = tools});
  PrefixDraft draft{nobody, nullptr};
  for (const auto& [name, tool] : tools->live) draft.tools.push_back(tool->spec);
  events.broadcast<PrefixDraft>(draft);
  if (draft.sections.empty()) return;

  tools->instruction = fmt::format("{}{}", fmt::join(draft.sections, "\n\n"), caveat(*tools));
  std::string elements;
  for (const auto element : json_elements(source)) {
    const auto function = Fields(element).object("function");
    const auto drafted = std::ranges::find(draft.tools, function.text("name"), &ToolSpec::name);
    // A provider refuses an optional argument in a strict schema.
    if (drafted == draft.tools.end() || function.raw("strict") == "true" ||
        function.raw("parameters").empty()) {
      add_element(elements, element);
      continue;
    }
    add_element(elements,
                with_json_member(element, "function",
                                 with_json_member(function.source(), "parameters", drafted->parameters)));
  }
  tools->taught = json_list(elements);
}

}  // namespace

std::shared_ptr<const Toolset> Toolset::of(std::string_view source, std::span<const Client> clients,
                                           const Events& events) {
  std::vector<ToolSpec> specs;
  for (const auto element : json_elements(source)) {
    if (auto spec = spec_of(Fields(element).object("function")); !spec.name.empty())
      specs.push_back(std::move(spec));
  }
  auto tools = std::make_shared<Toolset>();
  const auto known = std::ranges::find_if(clients, [&](const Client& client) {
    return std::ranges::any_of(specs, [&](const auto& spec) { return client.is_marked_by(spec); });
  });
  if (known != clients.end()) tools->client = &*known;
  for (auto& spec : specs) {
    const auto* rule = rule_for(tools->client, spec.name);
    const auto command = rule != nullptr ? rule->command() : "";
    auto tool = std::make_shared<const LiveTool>(Tool{.spec = std::move(spec),
                                                      .headline = command.empty() ? "path" : command,
                                                      .is_shell = !command.empty()});
    if (tool->is_shell && !tools->shell) tools->shell = tool;
    tools->live.emplace(tool->spec.name, tool);
  }
  if (tools->client != nullptr) {
    teach(tools, source, events);
  } else if (!specs.empty()) {
    log::warn(
        "no rule knows a client by its tools, so all its requests go to the model: see `clients` in the row "
        "gateway");
  }
  return tools;
}

ToolResult Toolset::result_of(const ToolCall& call, std::string text) const {
  auto result = unknown_result(call, std::move(text));
  if (const auto* rule = rule_for(client, call.name)) rule->read(call, result);
  return result;
}

std::shared_ptr<const LiveTool> Stretch::tool(std::string_view name) const {
  const auto found = occasion_.tools->live.find(name);
  return found != occasion_.tools->live.end() ? found->second : nullptr;
}

void Stretch::catch_up() {
  for (const auto& write : std::exchange(postponed_, {})) write();
}

void Stretch::emit(const Event& event) {
  if (const auto* notice = std::get_if<Notice>(&event)) log::warn("{}", notice->text);
}

const AssistantMessage& Stretch::append_root(AssistantMessage message, std::string_view name) {
  for (std::size_t at = 0; at < message.calls.size(); ++at)
    message.calls[at].id = fmt::format("{}-{}", name, at);
  return std::get<AssistantMessage>(append(std::move(message)));
}

}  // namespace foregone::gateway
