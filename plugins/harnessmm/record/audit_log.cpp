#include "audit_log.hpp"

namespace foregone::harnessmm {

AuditLog::Head AuditLog::head() {
  if (!tables_.has_events()) return {};
  auto rows =
      tables_.events().query("SELECT written, written_hash, committed, committed_hash FROM reuse_head");
  rows.next();
  return {{rows.integer(0), std::string(rows.text(1))}, {rows.integer(2), std::string(rows.text(3))}};
}

std::int64_t AuditLog::commit(std::string_view fields, std::string_view content) {
  auto& database = tables_.events();
  auto last = head().committed;
  const auto line = seal_line(last, fields, content);
  database.run("INSERT INTO reuse_unwritten VALUES(?,?)", {last.seq, line});
  database.run("UPDATE reuse_head SET committed=?, committed_hash=?", {last.seq, last.hash});
  return last.seq;
}

void AuditLog::flush() {
  auto& database = tables_.events();
  if (!database.query("SELECT 1 FROM reuse_unwritten").next()) return files_.check_writable();
  auto transaction = database.write();
  std::string lines;
  for (auto rows = database.query("SELECT line FROM reuse_unwritten ORDER BY seq"); rows.next();) {
    lines += rows.text(0);
  }
  if (lines.empty()) return;
  files_.append(lines, head().written.seq);
  database.run("DELETE FROM reuse_unwritten");
  database.run("UPDATE reuse_head SET written=committed, written_hash=committed_hash");
  transaction.commit();
}

void AuditLog::erase(std::string_view session, std::int64_t first, std::int64_t last) {
  auto& database = tables_.events();
  // This comes first, so that no erased line is ever found without the record that explains it.
  auto marking = database.write(Durability::synced);
  database.run("INSERT OR IGNORE INTO reuse_erased VALUES(?)", {session});
  marking.commit();
  flush();
  const auto lock = database.write();
  files_.erase(session, first, last);
}

bool AuditLog::was_erased(std::string_view session) {
  return tables_.has_events() &&
         tables_.events().query("SELECT 1 FROM reuse_erased WHERE session=?", {session}).next();
}

}  // namespace foregone::harnessmm
