// Long-term memory: the tools `remember` and `recall`, and `foregone memory`.
#include <set>

#include "host/agent/agent.hpp"
#include "host/base/console.hpp"
#include "host/base/text.hpp"
#include "host/plugin/context.hpp"
#include "store.hpp"

namespace foregone::memory {
namespace {

constexpr std::size_t kMaxFactBytes = 4096;
constexpr std::size_t kMaxQueryBytes = 4096;
constexpr int kMostRecalled = 10;

Task<ToolResult> remember(Store* store, ToolRun& run) {
  const auto arguments = run.parsed();
  const auto text = valid_utf8(trim(text_at(arguments, "text")));
  if (text.empty()) throw Error("there is nothing to remember: `text` is blank");
  if (text.size() > kMaxFactBytes)
    throw Error("a fact has at most {} bytes: shorten or split it", kMaxFactBytes);
  const auto id =
      store->remember(text, flag_at(arguments, "global") ? fs::path() : run.agent.host().workspace());
  co_return ToolResult::success(fmt::format("Remembered as #{}.", id));
}

Task<ToolResult> recall(Store* store, ToolRun& run) {
  const auto arguments = run.parsed();
  const auto query = utf8_prefix(text_at(arguments, "query"), kMaxQueryBytes);
  std::string text;
  for (const auto& fact : store->recall(query, run.agent.host().workspace(), kMostRecalled))
    text += fmt::format("#{} ({}) {}\n", fact.id, fact.created.substr(0, 10), fact.text);
  co_return ToolResult::success(text.empty() ? "Nothing found." : text);
}

void apply(Context& context) {
  auto& store = context.own<Store>(context.host().home());
  context.provide<Memory>(store);
  context.add_tool(
      {.spec = {"remember", "Save a fact for later sessions here, or everywhere if global.",
                R"({"type":"object","properties":{"text":{"type":"string"},"global":{"type":"boolean"}},)"
                R"("required":["text"]})"},
       // It writes to the home, for later sessions to read: leave to change the workspace does not cover
       // that.
       .effect = Effect::leaves_sandbox,
       .headline = "text",
       .run = std::bind_front(remember, &store),
       .allowed_unattended = true,
       .null_is_absent = true});
  context.add_tool(
      {.spec = {"recall", "Search remembered facts by keywords.",
                R"({"type":"object","properties":{"query":{"type":"string"}},"required":["query"]})"},
       .effect = Effect::reads,
       .headline = "query",
       .run = std::bind_front(recall, &store)});
}

Task<ExitCode> list(Invocation& invocation) {
  auto& host = invocation.host();
  Store store(host.home());
  const auto facts = store.list(invocation.has("--all") ? fs::path() : host.workspace());
  if (invocation.json()) {
    for (const auto& fact : facts) console::json_line(store.to_json(fact));
  } else if (facts.empty()) {
    console::err_line(invocation.has("--all")
                          ? "Nothing is remembered."
                          : "Nothing is remembered for this workspace; --all lists the others.");
  } else {
    std::vector<std::vector<std::string>> rows{{"ID", "SAVED", "WORKSPACE", "FACT"}};
    for (const auto& fact : facts) {
      rows.push_back({std::to_string(fact.id), fact.created.substr(0, 10),
                      fact.workspace.empty() ? "(global)" : fact.workspace,
                      one_line(fact.text, kMaxFactBytes)});
    }
    console::table(rows);
  }
  co_return ExitCode::done;
}

Task<ExitCode> forget(Invocation& invocation) {
  Store store(invocation.host().home());
  const auto facts = store.list({});
  // All ids are checked first, so that a mistyped one forgets nothing.
  std::set<std::int64_t> ids;
  for (const auto& word : invocation.values("ID")) {
    const auto digits = word.substr(word.starts_with('#') ? 1 : 0);
    const auto found =
        std::ranges::find(facts, digits, [](const Fact& fact) { return std::to_string(fact.id); });
    if (found == facts.end())
      throw UsageError("there is no fact \"{}\": see `foregone memory list --all`", word);
    ids.insert(found->id);
  }
  for (const auto id : ids) {
    store.forget(id);
    console::out_line(invocation.json() ? fmt::format(R"({{"forgotten":{}}})", id)
                                        : fmt::format("Forgot #{}.", id));
  }
  co_return ExitCode::done;
}

}  // namespace
}  // namespace foregone::memory

namespace foregone {

const Plugin& memory_plugin() {
  static const Plugin plugin{
      .id = "memory",
      .summary = "Long-term memory: the tools remember and recall",
      .provides = {Memory::service_name},
      .apply = memory::apply,
      .commands = {{.name = "memory list",
                    .summary = "List what an agent in this workspace can recall, newest first",
                    .options = {{"--all", "The facts of every workspace", Option::Kind::flag}},
                    .run = memory::list},
                   {.name = "memory forget",
                    .summary = "Erase facts",
                    .options = {{"ID", "A fact's id, from `foregone memory list`", Option::Kind::list, true}},
                    .run = memory::forget}},
  };
  return plugin;
}

}  // namespace foregone
