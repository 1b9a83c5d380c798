#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "session_pool.hpp"

namespace foregone::api {

/// A session's entries, then its state and the reply that is streaming in.
///
/// An entry's id is its number, from 1. That of a piece of a reply is `ENTRIES.DRAFT.REASONING.TEXT`, where
/// the last two count the bytes sent so far.
class SessionFeed {
 public:
  /// Throws `UsageError` unless `last_id` is empty or could be an id of this session.
  SessionFeed(SessionPool& pool, LiveSession& session, std::string_view last_id);

  /// Goes on until the session is deleted, or is at rest in a server that stops.
  Task<> stream(Exchange& exchange);

 private:
  struct DraftPlace {
    std::string id;
    std::size_t reasoning = 0;
    std::size_t text = 0;
  };
  /// The next events, up to about 64 KiB; empty if the reader has them all.
  std::string next_piece();
  void append_draft(std::string& out);

  SessionPool& pool_;
  LiveSession& session_;
  std::int64_t entries_ = 0;
  DraftPlace draft_;
  std::string state_;
  bool deleted_ = false;
};

}  // namespace foregone::api
