#include "store.hpp"

#include <fcntl.h>

#include "formats.hpp"
#include "host/base/clock.hpp"
#include "host/base/file.hpp"
#include "host/base/text.hpp"

namespace foregone::tasks {
namespace {

constexpr std::size_t kTitleBytes = 200;
constexpr std::int64_t kAll = -1;

constexpr const char* kVersion1 = R"(
  CREATE TABLE tasks(id TEXT NOT NULL UNIQUE, workspace TEXT NOT NULL, title TEXT NOT NULL, status TEXT NOT NULL,
                     created TEXT NOT NULL);
  CREATE TABLE task_events(task TEXT NOT NULL REFERENCES tasks(id) ON DELETE CASCADE, position INTEGER NOT NULL,
                           body TEXT NOT NULL, UNIQUE(task, position));)";

UsageError no_such_task(std::string_view name) {
  return UsageError("there is no task \"{}\": see `foregone tasks list`", one_line(name, kTitleBytes));
}

}  // namespace

Database& Store::tables() {
  return home_.database().migrate("tasks", {kVersion1});
}

bool Store::has_tables() {
  return home_.has_tables_of("tasks");
}

Fd Store::lock(std::string_view id) {
  std::error_code unmade;
  fs::create_directories(home_.prepare("tasks") / id, unmade);
  if (unmade) {
    throw Error("cannot make {}: {}; check the disk, or set FOREGONE_HOME to a folder that you can write",
                folder(id).string(), unmade.message());
  }
  const auto path = folder(id) / "lock";
  Fd file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  const flock whole{.l_type = F_WRLCK};
  if (file && ::fcntl(file.get(), F_OFD_SETLK, &whole) == 0) return file;
  if (errno == EAGAIN) throw Error("task {} is running: wait for it to end, or interrupt it", id);
  throw Error("cannot lock {}: {}", path.string(), errno_text());
}

bool Store::is_locked(std::string_view id) const {
  const Fd file(::open((folder(id) / "lock").c_str(), O_RDONLY | O_CLOEXEC));
  flock holder{.l_type = F_RDLCK};
  return file && ::fcntl(file.get(), F_OFD_GETLK, &holder) == 0 && holder.l_type != F_UNLCK;
}

void Store::append(const State& state, const Record& record) {
  auto transaction = tables().write(state.is_over() ? Durability::synced : Durability::written);
  tables().run(
      "INSERT INTO tasks VALUES(?1,?2,?3,?4,?5) ON CONFLICT(id) DO UPDATE SET status=?4 WHERE status<>?4",
      {state.id, state.workspace, one_line(state.goal, kTitleBytes), name_of(state.status), state.created});
  tables().run("INSERT INTO task_events VALUES(?,?,?)", {state.id, record.position, record_json(record)});
  transaction.commit();
}

std::vector<std::string> Store::events(std::string_view id, std::int64_t from, std::int64_t limit) {
  auto rows =
      tables().query("SELECT body FROM task_events WHERE task=? AND position>=? ORDER BY position LIMIT ?",
                     {id, from, limit});
  std::vector<std::string> found;
  while (rows.next()) found.emplace_back(rows.text(0));
  return found;
}

bool Store::has(std::string_view id) {
  return has_tables() && tables().query("SELECT 1 FROM tasks WHERE id=?", {id}).next();
}

void Store::require(std::string_view id) {
  if (!has(id)) throw no_such_task(id);
}

State Store::load(std::string_view id) {
  require(id);
  // Asked first, so that a task which ends meanwhile is not taken for dead.
  const bool alive = is_locked(id);
  State state;
  for (const auto& event : events(id, 0, kAll)) state.apply(parse_record(event));
  if (state.status == Status::running && !alive) state.halt(Status::interrupted);
  return state;
}

std::vector<Summary> Store::list(const fs::path& workspace, std::int64_t limit) {
  if (!has_tables()) return {};
  auto rows = tables().query(
      "SELECT id, title, workspace, status, created FROM tasks WHERE ?1 IN ('', workspace) "
      "ORDER BY rowid DESC LIMIT ?2",
      {workspace.native(), limit});
  std::vector<Summary> found;
  while (rows.next()) {
    const auto text = [&](int column) { return std::string(rows.text(column)); };
    auto& task = found.emplace_back(Summary{text(0), text(1), text(2), text(3), text(4)});
    if (task.status == name_of(Status::running) && !is_locked(task.id))
      task.status = name_of(Status::interrupted);
  }
  return found;
}

std::string Store::resolve(std::string_view name, const fs::path& workspace) {
  if (name == "last") {
    const auto newest = list(workspace, 1);
    if (newest.empty())
      throw UsageError("no task has run in {} yet: see `foregone tasks list --all`", workspace.string());
    return newest.front().id;
  }
  if (name.empty() || !has_tables()) throw no_such_task(name);
  auto rows = tables().query("SELECT id FROM tasks WHERE id>=?1 AND id<?1||'~'", {ascii_lower(name)});
  if (!rows.next()) throw no_such_task(name);
  std::string id(rows.text(0));
  if (rows.next()) throw UsageError("several tasks start with \"{}\": give more of the id", name);
  return id;
}

void Store::erase(std::string_view id) {
  or_throw(remove_tree(folder(id)));
  auto transaction = tables().write(Durability::synced);
  tables().run("DELETE FROM tasks WHERE id=?", {id});
  transaction.commit();
  tables().scrub();
}

Journal::Journal(Store& store, std::string_view id, Watcher watcher)
    : store_(store), lock_(store.lock(id)), watcher_(std::move(watcher)) {
  if (store.has(id)) state_ = store.load(id);
}

void Journal::log(TaskEvent event) {
  const Record record{state_.events, timestamp(), std::move(event)};
  state_.apply(record);
  try {
    store_.append(state_, record);
  } catch (...) {
    --state_.events;  // The event that reports this failure takes the position.
    throw;
  }
  watcher_(state_, record);
}

}  // namespace foregone::tasks
