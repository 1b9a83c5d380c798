// Checks of the audit log. They change nothing, and other processes may go on writing meanwhile.
#pragma once

#include <cstdint>
#include <string>

#include "audit_log.hpp"
#include "host/base/async.hpp"
#include "host/session/session_log.hpp"

namespace foregone::harnessmm {

struct Verification {
  std::int64_t lines = 0;         ///< That hold.
  std::int64_t certificates = 0;  ///< Checked again against the session log.
  std::int64_t chain_only = 0;    ///< Certificates of deleted sessions, and those that a client reported.
  std::int64_t of_routines = 0;   ///< How many of those two kinds are of routines.
  std::int64_t unwritten = 0;     ///< Committed events that the next writer will append.
  std::string problem;            ///< Empty if all is well.
  // The first line that fails; for the whole log only.
  fs::path file;
  std::int64_t line = 0;
};

/// Checks every line and certificate, in bounded memory.
Task<Verification> verify_all(AuditLog& log, SessionLog& sessions);

/// Checks only that the newest lines are a chain which reaches the recorded head, at a cost that does not
/// grow.
Verification verify_newest(AuditLog& log);

}  // namespace foregone::harnessmm
