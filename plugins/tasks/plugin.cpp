// Task mode: `foregone task`, `foregone tasks`, and the service behind them.
#include "formats.hpp"
#include "host/agent/front_end.hpp"
#include "host/base/clock.hpp"
#include "host/base/console.hpp"
#include "host/base/embedded.hpp"
#include "host/base/text.hpp"
#include "service.hpp"
#include "specialist.hpp"
#include "view.hpp"

namespace foregone::tasks {
namespace {

constexpr std::int64_t kListed = 1000;
constexpr std::size_t kGoalColumnBytes = 72;

void apply(Context& context) {
  context.provide<Tasks>(context.own<Service>(context));
  equip_specialists(context);
}

Service& service_of(Host& host) {
  return dynamic_cast<Service&>(host.get<Tasks>());
}

State named_task(const Invocation& invocation, std::string_view name) {
  const auto& options = invocation.host_options();
  Store store(*options.home);
  return store.load(store.resolve(name, resolve_workspace(options.workspace)));
}

void print_end(const Invocation& invocation, const State& state) {
  if (invocation.json()) {
    const auto total = state.total();
    console::json_line(result_json(state.id, {.text = state.report.value_or(""),
                                              .error = state.error,
                                              .model_requests = total.model_requests,
                                              .substitutions = total.substitutions,
                                              .zero_model = state.is_over() && total.model_requests == 0,
                                              .usage = total.usage}));
  } else {
    if (state.report) console::out_line(*state.report);
    if (state.is_over() || !state.costs.empty()) {
      for (const auto& line : summary_of(state)) console::err_line(line.text);
    }
  }
  if (state.error.empty()) return;
  console::err("foregone: {}{}", one_line(state.error, console::kLongestError),
               state.is_over() ? "" : fmt::format(" (go on with `foregone task --resume {}`)", state.id));
}

Task<ExitCode> run(Invocation& invocation) {
  auto options = invocation.host_options();
  TaskOrder order{.allow_fetch = invocation.has("--allow-fetch")};
  std::string resumed;
  if (invocation.has("--resume")) {
    if (invocation.has("GOAL") || invocation.has("--out") || order.allow_fetch)
      throw UsageError("a resumed task keeps its goal, --out and --allow-fetch: leave them out");
    const auto state = named_task(invocation, invocation.value("--resume"));
    resumed = state.id;
    options.workspace = state.workspace;
  } else {
    order.goal = co_await read_prompt(invocation, "GOAL");
    if (const auto out = invocation.value("--out"); !out.empty()) order.out = fs::absolute(out);
  }

  Host host(options);
  auto& service = service_of(host);
  View view;
  const auto watcher = [&](const State& state, const Record& record) {
    invocation.json() ? console::json_line(record_json(record)) : view.show(state, record.event);
  };
  const auto journal = resumed.empty() ? service.create(order, watcher) : service.reopen(resumed, watcher);
  const auto code = co_await service.run(*journal);
  if (!invocation.json()) view.close(journal->state());
  print_end(invocation, journal->state());
  co_return code;
}

Task<ExitCode> list(Invocation& invocation) {
  auto& host = invocation.host();
  const bool all = invocation.has("--all");
  const auto found = Store(host.home()).list(all ? fs::path() : host.workspace(), kListed);
  std::vector<std::vector<std::string>> rows{{"ID", "STARTED (UTC)", "STATUS", "GOAL"}};
  for (const auto& task : found) {
    if (invocation.json()) console::json_line(summary_json(task));
    rows.push_back(
        {task.id, to_the_minute(task.created), task.status, one_line(task.goal, kGoalColumnBytes)});
  }
  if (invocation.json()) co_return ExitCode::done;
  if (found.empty()) {
    console::err_line(all ? "There are no tasks." : "This workspace has no tasks; --all lists the others.");
  } else {
    console::table(rows);
  }
  co_return ExitCode::done;
}

Task<ExitCode> show(Invocation& invocation) {
  const auto state = named_task(invocation, invocation.value("ID"));
  if (invocation.json()) {
    console::json_line(state_json(state));
    co_return ExitCode::done;
  }
  for (const auto& line : tree_of(state)) console::out_line(line.text);
  console::out("Status: {}{}{}", name_of(state.status), state.status == Status::error ? ": " : "",
               state.status == Status::error ? state.error : "");
  for (const auto& line : summary_of(state)) console::out_line(line.text);
  if (state.report) console::out("\n{}", *state.report);
  co_return ExitCode::done;
}

Task<ExitCode> erase(Invocation& invocation) {
  const auto id = named_task(invocation, invocation.value("ID")).id;
  invocation.host().get<Tasks>().erase(id);
  console::out_line(invocation.json() ? fmt::format(R"({{"deleted":"{}"}})", id)
                                      : fmt::format("Deleted task {}. What it delivered stays.", id));
  co_return ExitCode::done;
}

std::vector<Command> commands() {
  using enum Option::Kind;
  constexpr Option kId{"ID", "A task's id, a unique start of one, or `last`", value, true};
  return {{.name = "task",
           .summary = "Plan a goal, have Specialists do the parts, judge the result, and report",
           .options = {{"GOAL", "What to deliver; - reads it from stdin", Option::Kind::list},
                       {"--out",
                        "The folder for report.md and the artifacts (default: task-ID in the workspace)"},
                       {"--allow-fetch", "Let Specialists use the tool fetch", flag},
                       {"--resume", "Go on with a task: its id, or `last` for this workspace's newest"}},
           .runs_turns = true,
           .run = run},
          {.name = "tasks list",
           .summary = "List this workspace's tasks, newest first",
           .options = {{"--all", "The tasks of every workspace", flag}},
           .run = tasks::list},
          {.name = "tasks show",
           .summary = "Print a task's tree, cost and report",
           .options = {kId},
           .run = show},
          {.name = "tasks delete",
           .summary = "Erase a task and its sessions, but not what it delivered",
           .options = {kId},
           .run = erase}};
}

}  // namespace
}  // namespace foregone::tasks

namespace foregone {

const Plugin& tasks_plugin() {
  static const Plugin plugin{.id = "tasks",
                             .summary = "Task mode: Planner, Specialists, Evaluator and Reporter",
                             .config_schema = embedded("schemas/config/tasks.json"),
                             .role = Role::on_demand,
                             .provides = {Tasks::service_name},
                             .apply = tasks::apply,
                             .commands = tasks::commands()};
  return plugin;
}

}  // namespace foregone
