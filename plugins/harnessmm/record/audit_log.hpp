#pragma once

#include <cstdint>
#include <string_view>

#include "audit_files.hpp"
#include "audit_line.hpp"
#include "host/storage/home.hpp"
#include "tables.hpp"

namespace foregone::harnessmm {

/// The one chain to which all processes on a home append. A line is committed to the database first, then
/// appended under the database's write lock, and then recorded as written; so a crash at any point leaves
/// work that the next `flush` completes.
class AuditLog {
 public:
  struct Head {
    Link written;
    Link committed;
  };

  AuditLog(Home& home, Tables& tables) : tables_(tables), files_(home.folder()) {}

  /// Inside a synced transaction: commits the next line, and returns its number.
  std::int64_t commit(std::string_view fields, std::string_view content);
  /// Outside a transaction: writes what has been committed. Throws if the file cannot be written.
  void flush();
  /// Erases the content of a session's lines, which lie from `first` to `last`.
  void erase(std::string_view session, std::int64_t first, std::int64_t last);

  // These change nothing.
  Head head();
  bool was_erased(std::string_view session);
  [[nodiscard]] const AuditFiles& files() const { return files_; }

 private:
  Tables& tables_;
  AuditFiles files_;
};

}  // namespace foregone::harnessmm
