#include "service.hpp"

#include <unistd.h>

#include "course.hpp"
#include "crew.hpp"
#include "formats.hpp"
#include "host/agent/redirect.hpp"
#include "host/base/hash.hpp"
#include "host/base/log.hpp"
#include "host/base/text.hpp"

namespace foregone::tasks {
namespace {

constexpr std::size_t kIdLength = 12;
constexpr std::size_t kLongestGoal = std::size_t{64} << 10U;
constexpr std::int64_t kEventsAtOnce = 500;
/// How often the log is read for a task that another process runs.
constexpr auto kGlance = std::chrono::milliseconds(200);

/// So that a mistyped folder is found before the work is paid for.
void check_out(const fs::path& out) {
  std::error_code absent;
  auto nearest = out;
  while (nearest.has_relative_path() && !fs::exists(fs::symlink_status(nearest, absent)))
    nearest = nearest.parent_path();
  if (!fs::is_directory(nearest, absent) || ::access(nearest.c_str(), W_OK | X_OK) != 0) {
    throw UsageError(
        "cannot deliver to {}, since {} is not a folder that can be written: name another with --out",
        out.string(), nearest.string());
  }
  if (valid_utf8(out.native()) != out.native())
    throw UsageError("cannot deliver to {}, which is not UTF-8: name another with --out", out.string());
}

}  // namespace

void Service::check_models() {
  host_.mount(Role::agent);
  for (const auto role : {kPlanner, kSpecialist, kEvaluator, kReporter}) {
    const auto own = text_at(config_, role);
    const auto model = own.empty() ? std::string_view(host_.models().default_model()) : own;
    if (!model.empty()) (void)host_.models().resolve(model);
  }
}

std::unique_ptr<Journal> Service::create(const TaskOrder& order, Journal::Watcher watcher) {
  const auto goal = valid_utf8(trim(order.goal));
  if (goal.empty()) throw UsageError("the goal is empty: say what to deliver");
  if (goal.size() > kLongestGoal)
    throw UsageError("the goal is over 64 KiB: save it in the workspace and name the file");
  const auto id = random_id(kIdLength);
  const auto out = order.out.empty() ? host_.workspace() / ("task-" + id) : order.out;
  check_out(out);
  check_models();
  const auto& usual = host_.models().default_model();
  const auto& model = order.model.empty() ? usual : order.model;
  const bool redirected = has_base_url(host_, model);  // It also refuses an unknown model.
  auto journal = std::make_unique<Journal>(store_, id, std::move(watcher));
  journal->log(TaskStarted{.id = id,
                           .goal = goal,
                           .workspace = valid_utf8(host_.workspace().native()),
                           .out = out.native(),
                           .model = model,
                           .keeps_model = model != usual,
                           .redirected = redirected,
                           .allow_fetch = order.allow_fetch});
  return journal;
}

std::unique_ptr<Journal> Service::reopen(std::string_view id, Journal::Watcher watcher) {
  store_.require(id);
  check_models();
  auto journal = std::make_unique<Journal>(store_, id, std::move(watcher));
  if (const auto& workspace = journal->state().workspace; workspace != host_.workspace())
    throw UsageError("task {} belongs to {}: resume it there", id, workspace);
  const auto& state = journal->state();
  if (state.is_over()) return journal;
  const bool named = !state.keeps_model && is_model_named(host_);
  if (state.redirected && !named && !has_base_url(host_, model_of(host_, state)))
    throw UsageError("task {} began with --base-url: give that again, with -m {}", id, state.model);
  journal->log(TaskResumed{});
  return journal;
}

Task<ExitCode> Service::run(Journal& journal) {
  return run_course({host_, config_, journal});
}

Journal::Watcher Service::waker() {
  return [this](const State& /*state*/, const Record& /*record*/) { logged_.notify(); };
}

std::string Service::start(TaskOrder order) {
  auto journal = create(order, waker());
  auto id = journal->state().id;
  launch(std::move(journal));
  return id;
}

void Service::resume(std::string_view id) {
  launch(reopen(id, waker()));
}

void Service::launch(std::unique_ptr<Journal> journal) {
  std::erase_if(launched_, [](const auto& entry) { return entry.second->running() == 0; });
  const auto group = launched_[journal->state().id] = std::make_shared<TaskGroup>();
  group->spawn(run_to_end(std::move(journal)));
}

Task<> Service::run_to_end(std::unique_ptr<Journal> journal) {
  try {
    co_await run(*journal);
  } catch (const Error& error) {
    log::error("task {} has stopped: {}", journal->state().id, error.what());
  }
}

bool Service::cancel(std::string_view id) {
  store_.require(id);
  const auto found = launched_.find(id);
  if (found == launched_.end() || found->second->running() == 0) return false;
  found->second->cancel();
  return true;
}

Task<> Service::stop() {
  const auto groups = launched_;
  for (const auto& entry : groups) entry.second->cancel();
  for (const auto& entry : groups) co_await entry.second->join();
}

void Service::erase(std::string_view id) {
  store_.require(id);
  const Journal held(store_, id, waker());
  for (const auto& session : held.state().sessions) {
    if (host_.sessions().find(session)) host_.delete_session(session);
  }
  store_.erase(id);
}

std::vector<std::string> Service::list(const fs::path& workspace, std::int64_t limit) {
  std::vector<std::string> lines;
  for (const auto& summary : store_.list(workspace, limit)) lines.push_back(summary_json(summary));
  return lines;
}

std::optional<std::string> Service::snapshot(std::string_view id) {
  return store_.has(id) ? std::optional(state_json(store_.load(id))) : std::nullopt;
}

Task<std::vector<std::string>> Service::events(std::string id, std::int64_t from) {
  store_.require(id);
  while (true) {
    const bool running = store_.is_locked(id);
    auto found = store_.events(id, from, kEventsAtOnce);
    if (!found.empty() || !running) co_return found;
    co_await within(kGlance, logged_.wait());
  }
}

Task<std::optional<std::string>> Service::artifact(std::string id, std::string sha256) {
  if (!store_.has(id)) co_return std::nullopt;
  const auto state = store_.load(id);
  const Shelf shelf(store_.folder(id));
  for (const auto& round : state.rounds) {
    for (const auto& subtask : round.subtasks) {
      const auto file = std::ranges::find(subtask.outcome.files, sha256, &Artifact::sha256);
      if (file == subtask.outcome.files.end()) continue;
      std::string bytes;
      co_await offload([&] { bytes = shelf.read(*file); });
      co_return bytes;
    }
  }
  co_return std::nullopt;
}

}  // namespace foregone::tasks
