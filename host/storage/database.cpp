#include "host/storage/database.hpp"

#include <fcntl.h>
#include <sqlite3.h>
#include <algorithm>
#include <span>

#include "host/base/error.hpp"
#include "host/base/file.hpp"

namespace foregone {
namespace {

constexpr int kBusyTries = 30'000;

/// Waits a millisecond at a time. SQLite's own back-off sleeps far longer than a commit here takes.
int wait_for_lock(void* /*unused*/, int tries) {
  sqlite3_sleep(1);
  return tries < kBusyTries ? 1 : 0;
}

}  // namespace

Rows::~Rows() {
  sqlite3_reset(statement_);
  sqlite3_clear_bindings(statement_);
}

bool Rows::next() {
  const int status = sqlite3_step(statement_);
  if (status != SQLITE_ROW && status != SQLITE_DONE) database_.fail();
  return status == SQLITE_ROW;
}

std::int64_t Rows::integer(int column) const {
  return sqlite3_column_int64(statement_, column);
}

std::string_view Rows::text(int column) const {
  const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(statement_, column));
  return {bytes != nullptr ? bytes : "", static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

bool Rows::is_null(int column) const {
  return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}

Transaction::~Transaction() {
  // After some failures SQLite has rolled back already, and this one's own has nothing to add.
  if (database_ != nullptr) sqlite3_exec(database_->handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

void Transaction::commit() {
  database_->run("COMMIT");
  database_ = nullptr;
}

void Database::Close::operator()(sqlite3* handle) const {
  sqlite3_close(handle);
}

void Database::Close::operator()(sqlite3_stmt* statement) const {
  sqlite3_finalize(statement);
}

Database::Database(std::filesystem::path file) : file_(std::move(file)) {
  // SQLite would make the file readable by all; its journals take the mode that they find.
  (void)Fd(::open(file_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  sqlite3* opened = nullptr;
  const int status =
      sqlite3_open_v2(file_.c_str(), &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(opened);
  if (status != SQLITE_OK) fail();
  sqlite3_busy_handler(opened, wait_for_lock, nullptr);
  // A change of journal mode can report a lock without calling the busy handler.
  for (int tries = 0; sqlite3_exec(opened, "PRAGMA journal_mode=WAL", nullptr, nullptr, nullptr) != SQLITE_OK;
       tries += 10) {
    if (sqlite3_errcode(opened) != SQLITE_BUSY || wait_for_lock(nullptr, tries) == 0) fail();
  }
  // A sync costs half as much once the write-ahead log has stopped growing, so it starts over early.
  execute(
      "PRAGMA wal_autocheckpoint=400;"
      "PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON; PRAGMA foreign_keys=ON; PRAGMA cache_size=-1024;"
      "CREATE TABLE IF NOT EXISTS formats(owner TEXT PRIMARY KEY, version INTEGER NOT NULL) WITHOUT ROWID");
}

Database& Database::migrate(std::string_view owner, std::initializer_list<const char*> steps) {
  if (const auto done = migrated_.find(owner); done != migrated_.end() && done->second == steps.size())
    return *this;
  const auto stored_version = [&] {
    auto rows = query("SELECT version FROM formats WHERE owner=?", {owner});
    const auto version = static_cast<std::size_t>(rows.next() ? rows.integer(0) : 0);
    if (version > steps.size()) {
      throw Error("{} holds its {} in format {}, and this foregone knows only {}: upgrade foregone",
                  file_.string(), owner, version, steps.size());
    }
    return version;
  };
  if (stored_version() != steps.size()) {
    auto transaction = write();
    for (const char* step : std::span(steps).subspan(stored_version())) execute(step);
    run("REPLACE INTO formats VALUES(?,?)", {owner, steps.size()});
    transaction.commit();
  }
  migrated_[std::string(owner)] = steps.size();
  return *this;
}

bool Database::has_tables_of(std::string_view owner) {
  return migrated_.contains(owner) || query("SELECT version FROM formats WHERE owner=?", {owner}).next();
}

sqlite3_stmt* Database::prepare(std::string_view sql, std::initializer_list<SqlValue> values, bool copy) {
  // A statement that is in mid-query, further up the stack, cannot serve twice.
  const auto [first, last] = statements_.equal_range(sql);
  auto idle =
      std::find_if(first, last, [](const auto& kept) { return sqlite3_stmt_busy(kept.second.get()) == 0; });
  if (idle == last) {
    sqlite3_stmt* made = nullptr;
    if (sqlite3_prepare_v2(handle_.get(), sql.data(), static_cast<int>(sql.size()), &made, nullptr) !=
        SQLITE_OK)
      fail();
    idle = statements_.emplace(sql, made);
  }
  auto* statement = idle->second.get();
  int index = 0;
  for (const auto& bound : values) {
    ++index;
    const auto bind = Match{
        [&](std::monostate) { return sqlite3_bind_null(statement, index); },
        [&](std::int64_t number) { return sqlite3_bind_int64(statement, index, number); },
        [&](std::string_view text) {
          return sqlite3_bind_text64(statement, index, text.empty() ? "" : text.data(), text.size(),
                                     copy ? SQLITE_TRANSIENT : SQLITE_STATIC, SQLITE_UTF8);
        },
    };
    if (std::visit(bind, bound.value) != SQLITE_OK) fail();
  }
  return statement;
}

Rows Database::query(std::string_view sql, std::initializer_list<SqlValue> values) {
  return {*this, prepare(sql, values, true)};
}

std::int64_t Database::run(std::string_view sql, std::initializer_list<SqlValue> values) {
  Rows rows(*this, prepare(sql, values, false));
  while (rows.next()) {
  }
  return sqlite3_changes64(handle_.get());
}

std::int64_t Database::last_row_id() const {
  return sqlite3_last_insert_rowid(handle_.get());
}

Transaction Database::write(Durability durability) {
  if (durability != durability_) {
    execute(durability == Durability::synced ? "PRAGMA synchronous=FULL" : "PRAGMA synchronous=NORMAL");
    durability_ = durability;
  }
  run("BEGIN IMMEDIATE");
  return Transaction(*this);
}

Transaction Database::read() {
  run("BEGIN");
  return Transaction(*this);
}

void Database::scrub() {
  execute("PRAGMA wal_checkpoint(TRUNCATE)");
}

void Database::execute(const char* script) {
  if (sqlite3_exec(handle_.get(), script, nullptr, nullptr, nullptr) != SQLITE_OK) fail();
}

void Database::fail() const {
  const auto remedy = [&]() -> std::string_view {
    switch (sqlite3_errcode(handle_.get())) {
      case SQLITE_FULL:
      case SQLITE_IOERR:
        return "; check the disk and its free space";
      case SQLITE_READONLY:
      case SQLITE_CANTOPEN:
        return "; make its folder writable, or set FOREGONE_HOME to one that is";
      case SQLITE_BUSY:
        return "; another process has held it for too long";
      case SQLITE_CORRUPT:
      case SQLITE_NOTADB:
        return "; restore it from a backup, or move it aside to start afresh";
      default:
        return "";
    }
  };
  throw StorageError("cannot use {}: {}{}", file_.string(), sqlite3_errmsg(handle_.get()), remedy());
}

}  // namespace foregone
