#include "tables.hpp"

namespace foregone::harnessmm {
namespace {

constexpr std::string_view kRequests = "reuse requests", kEvents = "reuse events";

// `steps` leaves out the requests that were not part of the conversation. `reuse_seen` tells retries.
constexpr const char* kRequests1 = R"(
  CREATE TABLE reuse_requests(scope TEXT NOT NULL UNIQUE, requests INTEGER NOT NULL, steps INTEGER NOT NULL,
                              sessions INTEGER NOT NULL);
  CREATE TABLE reuse_seen(id INTEGER PRIMARY KEY, digest INTEGER UNIQUE))";

// Counts are running totals, and `view` and `certificate` are JSON that is ready for the panel, so reading
// costs the same however long the history. `key` makes recording an event twice harmless.
constexpr const char* kEvents1 = R"(
  CREATE TABLE reuse_counts(scope TEXT, family TEXT, name TEXT, count INTEGER NOT NULL,
                            PRIMARY KEY(scope, family, name)) WITHOUT ROWID;
  CREATE TABLE reuse_trend(scope TEXT, substitutions INTEGER, step INTEGER NOT NULL,
                           PRIMARY KEY(scope, substitutions)) WITHOUT ROWID;
  CREATE TABLE reuse_banks(id INTEGER PRIMARY KEY, session TEXT NOT NULL, bank TEXT NOT NULL, at TEXT NOT NULL,
                           step INTEGER NOT NULL, open INTEGER NOT NULL, pending INTEGER NOT NULL,
                           view TEXT NOT NULL, UNIQUE(session, bank));
  CREATE INDEX reuse_banks_by_session ON reuse_banks(session);
  CREATE TABLE reuse_events(id INTEGER PRIMARY KEY AUTOINCREMENT, session TEXT NOT NULL, key TEXT NOT NULL,
                            kind TEXT NOT NULL, line INTEGER, view TEXT NOT NULL, certificate TEXT,
                            UNIQUE(session, key));
  CREATE INDEX reuse_events_by_session ON reuse_events(session);
  CREATE INDEX reuse_certificates ON reuse_events(id) WHERE certificate IS NOT NULL;
  CREATE INDEX reuse_certificates_by_session ON reuse_events(session) WHERE certificate IS NOT NULL;
  CREATE TABLE reuse_head(written INTEGER, written_hash TEXT, committed INTEGER, committed_hash TEXT);
  INSERT INTO reuse_head VALUES(0, hex(zeroblob(32)), 0, hex(zeroblob(32)));
  CREATE TABLE reuse_unwritten(seq INTEGER PRIMARY KEY, line TEXT NOT NULL);
  CREATE TABLE reuse_erased(session TEXT PRIMARY KEY) WITHOUT ROWID;)";

}  // namespace

Database& Tables::requests() {
  return home_.database().migrate(kRequests, {kRequests1});
}

Database& Tables::events() {
  return home_.database().migrate(kEvents, {kEvents1});
}

bool Tables::has_requests() {
  return home_.has_tables_of(kRequests);
}

bool Tables::has_events() {
  return home_.has_tables_of(kEvents);
}

}  // namespace foregone::harnessmm
