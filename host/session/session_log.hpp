#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/file.hpp"
#include "host/session/conversation.hpp"
#include "host/storage/home.hpp"

namespace foregone {

struct SessionInfo {
  std::string id;
  std::string workspace;
  std::string title;  ///< The start of its first prompt.
  std::string created;
  std::string updated;
  std::int64_t entries = 0;
};

std::string session_json(const SessionInfo& session);

/// The right to append to one session. No other holds it, in this process or another, while this lives.
class Session {
 public:
  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] const Conversation& conversation() const { return conversation_; }

  /// Stores the entry, then adds it to the conversation. An assistant message is synced: its calls are
  /// about to start, or it ends the turn.
  const Entry& append(Entry entry);

 private:
  friend class SessionLog;
  Session(Database& database, std::string id, Fd lock);

  Database& database_;
  std::int64_t key_ = 0;  ///< None until the first entry: a session with no entries leaves no trace.
  std::string id_;
  std::string workspace_;
  std::string owner_;
  Fd lock_;
  Conversation conversation_;
};

/// The append-only log of all sessions in a home.
class SessionLog {
 public:
  explicit SessionLog(Home& home) : home_(home) {}

  /// A session with an `owner`, the id of a task or of another session, is a part of that.
  std::unique_ptr<Session> create(const fs::path& workspace, std::string owner = "");
  /// Throws if it has a writer already.
  std::unique_ptr<Session> open(std::string_view id);

  /// The session that a user means by an id, a unique start of one, or `last` (the newest of `workspace`).
  /// Throws `UsageError` if there is none.
  SessionInfo resolve(std::string_view name, const fs::path& workspace);
  std::optional<SessionInfo> find(std::string_view id);
  /// Newest first; of one workspace, or of all if that is empty. Those with an owner only `with_parts`.
  std::vector<SessionInfo> list(const fs::path& workspace, std::int64_t limit, bool with_parts = false);
  std::vector<SessionInfo> parts_of(std::string_view owner);

  /// Visits the entries from position `from` (the first is 0) as JSON. It needs no right to write.
  void read(std::string_view id, std::int64_t from, const std::function<void(std::string_view json)>& visit);
  /// One entry; nothing if there is no such session or position.
  std::optional<Entry> entry(std::string_view id, std::int64_t position);

  /// Erases a session, after `first` has run with the right to write held. Use `Host::delete_session`.
  void erase(std::string_view id, const std::function<void()>& first);

 private:
  Database& database();
  std::int64_t key_of(std::string_view id);
  Fd lock(std::string_view id);

  Home& home_;
};

}  // namespace foregone
