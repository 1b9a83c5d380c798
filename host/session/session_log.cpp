#include "host/session/session_log.hpp"

#include <fcntl.h>

#include "host/base/clock.hpp"
#include "host/base/hash.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/session/entry_json.hpp"

namespace foregone {
namespace {

constexpr std::size_t kIdLength = 12;
constexpr std::size_t kTitleBytes = 72;

constexpr const char* kVersion1 = R"(
  CREATE TABLE sessions(key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, workspace TEXT NOT NULL,
                        title TEXT NOT NULL, created TEXT NOT NULL, updated TEXT NOT NULL);
  CREATE INDEX sessions_by_time ON sessions(updated);
  CREATE TABLE entries(session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE, position INTEGER NOT NULL,
                       at TEXT NOT NULL, body TEXT NOT NULL, UNIQUE(session, position));)";

constexpr const char* kVersion2 = "ALTER TABLE sessions ADD COLUMN owner TEXT NOT NULL DEFAULT ''";

std::vector<SessionInfo> select(Database& database, std::string_view clauses,
                                std::initializer_list<SqlValue> values) {
  auto rows = database.query(
      "SELECT id, workspace, title, created, updated, "
      "(SELECT max(position)+1 FROM entries WHERE session=key) FROM sessions " +
          std::string(clauses),
      values);
  std::vector<SessionInfo> found;
  while (rows.next()) {
    const auto text = [&](int column) { return std::string(rows.text(column)); };
    found.push_back({text(0), text(1), text(2), text(3), text(4), rows.integer(5)});
  }
  return found;
}

}  // namespace

std::string session_json(const SessionInfo& session) {
  JsonObjectText out;
  out.text("id", session.id).text("workspace", session.workspace).text("title", session.title);
  return out.text("created", session.created)
      .text("updated", session.updated)
      .integer("entries", session.entries)
      .finish();
}

Session::Session(Database& database, std::string id, Fd lock)
    : database_(database), id_(std::move(id)), lock_(std::move(lock)) {}

const Entry& Session::append(Entry entry) {
  const auto* assistant = std::get_if<AssistantMessage>(&entry);
  const auto* user = std::get_if<UserMessage>(&entry);
  const auto now = timestamp();
  auto transaction = database_.write(assistant != nullptr ? Durability::synced : Durability::written);
  auto key = key_;
  if (key == 0) {
    database_.run("INSERT INTO sessions VALUES(NULL,?1,?2,'',?3,?3,?4)", {id_, workspace_, now, owner_});
    key = database_.last_row_id();
  }
  database_.run("INSERT INTO entries VALUES(?,?,?,?)",
                {key, conversation_.entries().size(), now, entry_json(entry)});
  if (user != nullptr || (assistant != nullptr && assistant->calls.empty())) {
    database_.run("UPDATE sessions SET updated=?, title=iif(title='',?,title) WHERE key=?",
                  {now, user != nullptr ? one_line(user->text, kTitleBytes) : "", key});
  }
  transaction.commit();
  key_ = key;
  return conversation_.add(std::move(entry));
}

Database& SessionLog::database() {
  return home_.database().migrate("sessions", {kVersion1, kVersion2});
}

Fd SessionLog::lock(std::string_view id) {
  // One byte of one file stands for each session. The kernel lets go of it when the holder dies.
  const auto path = home_.prepare("sessions.lock");
  Fd file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!file) throw Error("cannot open {}: {}", path.string(), errno_text());
  const flock byte{
      .l_type = F_WRLCK, .l_start = std::stoll(sha256(id).substr(0, 15), nullptr, 16), .l_len = 1};
  if (::fcntl(file.get(), F_OFD_SETLK, &byte) != 0) {
    if (errno != EAGAIN && errno != EACCES) throw Error("cannot lock {}: {}", path.string(), errno_text());
    throw Error(
        "session {} is in use: wait for its foregone to end, or, if that is the workbench, choose \"Continue "
        "in a terminal\" there",
        id);
  }
  return file;
}

std::int64_t SessionLog::key_of(std::string_view id) {
  auto rows = database().query("SELECT key FROM sessions WHERE id=?", {id});
  if (!rows.next()) throw UsageError("there is no session {}: see `foregone sessions list`", id);
  return rows.integer(0);
}

std::unique_ptr<Session> SessionLog::create(const fs::path& workspace, std::string owner) {
  const auto id = random_id(kIdLength);
  auto& store = database();
  std::unique_ptr<Session> session(new Session(store, id, lock(id)));
  session->workspace_ = valid_utf8(workspace.string());
  session->owner_ = std::move(owner);
  return session;
}

std::unique_ptr<Session> SessionLog::open(std::string_view id) {
  auto& store = database();
  std::unique_ptr<Session> session(new Session(store, std::string(id), lock(id)));
  session->key_ = key_of(id);
  read(id, 0, [&](std::string_view json) { session->conversation_.add(parse_entry(json)); });
  return session;
}

SessionInfo SessionLog::resolve(std::string_view name, const fs::path& workspace) {
  if (name == "last") {
    auto newest = list(workspace, 1);
    if (newest.empty()) {
      throw UsageError("no session has run in {} yet: see `foregone sessions list`", workspace.string());
    }
    return std::move(newest.front());
  }
  std::vector<SessionInfo> found;
  if (!name.empty() && home_.has_database()) {
    found = select(database(), "WHERE id>=?1 AND id<?1||'~' LIMIT 2", {ascii_lower(name)});
  }
  if (found.empty()) throw UsageError("there is no session \"{}\": see `foregone sessions list`", name);
  if (found.size() > 1) throw UsageError("several sessions start with \"{}\": give more of the id", name);
  return std::move(found.front());
}

std::optional<SessionInfo> SessionLog::find(std::string_view id) {
  // It makes no table, so it may be called while the caller holds a snapshot.
  if (!home_.has_tables_of("sessions")) return std::nullopt;
  auto found = select(home_.database(), "WHERE id=?", {id});
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::vector<SessionInfo> SessionLog::list(const fs::path& workspace, std::int64_t limit, bool with_parts) {
  if (!home_.has_database()) return {};
  return select(database(),
                "WHERE ?1 IN ('', workspace) AND (?3 OR owner='') ORDER BY updated DESC, key DESC LIMIT ?2",
                {valid_utf8(workspace.string()), limit, with_parts});
}

std::vector<SessionInfo> SessionLog::parts_of(std::string_view owner) {
  return select(database(), "WHERE owner=?", {owner});
}

void SessionLog::read(std::string_view id, std::int64_t from,
                      const std::function<void(std::string_view)>& visit) {
  auto rows = database().query("SELECT body FROM entries WHERE session=? AND position>=? ORDER BY position",
                               {key_of(id), from});
  while (rows.next()) visit(rows.text(0));
}

std::optional<Entry> SessionLog::entry(std::string_view id, std::int64_t position) {
  auto rows = database().query(
      "SELECT body FROM entries JOIN sessions ON session=key WHERE id=? AND position=?", {id, position});
  return rows.next() ? std::optional(parse_entry(rows.text(0))) : std::nullopt;
}

void SessionLog::erase(std::string_view id, const std::function<void()>& first) {
  const auto held = lock(id);
  const auto key = key_of(id);
  first();
  auto transaction = database().write(Durability::synced);
  database().run("DELETE FROM sessions WHERE key=?", {key});
  transaction.commit();
  database().scrub();
}

}  // namespace foregone
