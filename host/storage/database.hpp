#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "host/base/error.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace foregone {

/// A value bound to a `?`.
struct SqlValue {
  SqlValue(std::nullptr_t) {}
  SqlValue(std::integral auto number) : value(static_cast<std::int64_t>(number)) {}
  SqlValue(const std::convertible_to<std::string_view> auto& text) : value(std::string_view(text)) {}
  std::variant<std::monostate, std::int64_t, std::string_view> value;
};

/// The database cannot be read or written. That says nothing about the work that was to be recorded.
class StorageError : public Error {
 public:
  using Error::Error;
};

class Database;

/// A cursor that starts before the first row. Never hold one across a `co_await`.
class Rows {
 public:
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  ~Rows();

  bool next();
  [[nodiscard]] std::int64_t integer(int column) const;
  /// Valid until `next`. Empty for NULL.
  [[nodiscard]] std::string_view text(int column) const;
  [[nodiscard]] bool is_null(int column) const;

 private:
  friend Database;
  Rows(Database& database, sqlite3_stmt* statement) : database_(database), statement_(statement) {}
  Database& database_;
  sqlite3_stmt* statement_;
};

/// Every commit survives the death of the process. A `synced` one, and all before it, survive a power cut.
enum class Durability : std::uint8_t { written, synced };

/// Rolls back unless committed. Never hold one across a `co_await`: all tasks share the connection.
class Transaction {
 public:
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();
  void commit();

 private:
  friend Database;
  explicit Transaction(Database& database) : database_(&database) {}
  Database* database_;
};

/// SQLite in WAL mode, shared with other processes. Statements are prepared once. Failures throw
/// `StorageError`.
class Database {
 public:
  explicit Database(std::filesystem::path file);

  /// Brings `owner`'s tables up to date. Step N is the SQL that leads from version N-1 to version N, so a
  /// released step never changes. Refuses tables of a later version than it knows. Only the first call costs.
  Database& migrate(std::string_view owner, std::initializer_list<const char*> steps);
  /// Whether `owner` has ever migrated. A reader checks this, so that it need not make empty tables.
  [[nodiscard]] bool has_tables_of(std::string_view owner);

  Rows query(std::string_view sql, std::initializer_list<SqlValue> values = {});
  /// Runs a statement to its end, and returns how many rows it changed.
  std::int64_t run(std::string_view sql, std::initializer_list<SqlValue> values = {});
  [[nodiscard]] std::int64_t last_row_id() const;

  /// Takes the write lock, waiting for other processes.
  [[nodiscard]] Transaction write(Durability durability = Durability::written);
  /// Gives the queries inside it one consistent view.
  [[nodiscard]] Transaction read();

  /// Leaves no copy of deleted rows in the write-ahead log.
  void scrub();

 private:
  friend Rows;
  friend Transaction;
  struct Close {
    void operator()(sqlite3* handle) const;
    void operator()(sqlite3_stmt* statement) const;
  };
  sqlite3_stmt* prepare(std::string_view sql, std::initializer_list<SqlValue> values, bool copy);
  void execute(const char* script);
  [[noreturn]] void fail() const;

  std::filesystem::path file_;
  std::unique_ptr<sqlite3, Close> handle_;
  std::multimap<std::string, std::unique_ptr<sqlite3_stmt, Close>, std::less<>> statements_;
  std::map<std::string, std::size_t, std::less<>> migrated_;  ///< By owner, the version reached.
  Durability durability_ = Durability::written;
};

}  // namespace foregone
