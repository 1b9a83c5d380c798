// Tasks on disk: their events in the database, and their files under `tasks/ID` in home, where no sandbox
// sees them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/file.hpp"
#include "host/storage/home.hpp"
#include "state.hpp"

namespace foregone::tasks {

class Store {
 public:
  explicit Store(Home& home) : home_(home) {}

  [[nodiscard]] fs::path folder(std::string_view id) const { return home_.folder() / "tasks" / id; }

  /// The right to append to a task, for as long as the descriptor is open. Throws if another has it.
  Fd lock(std::string_view id);
  [[nodiscard]] bool is_locked(std::string_view id) const;

  /// `state` has taken in the record already.
  void append(const State& state, const Record& record);
  std::vector<std::string> events(std::string_view id, std::int64_t from, std::int64_t limit);

  bool has(std::string_view id);
  /// Throws `UsageError` if there is no such task.
  void require(std::string_view id);
  /// The same. A task whose process has died is `interrupted`.
  State load(std::string_view id);

  /// Newest first; of all workspaces if `workspace` is empty.
  std::vector<Summary> list(const fs::path& workspace, std::int64_t limit);
  /// The task that a user means by an id, a unique start of one, or `last`. Throws `UsageError`.
  std::string resolve(std::string_view name, const fs::path& workspace);
  void erase(std::string_view id);

 private:
  Database& tables();
  bool has_tables();

  Home& home_;
};

/// A task that this process has the right to run.
class Journal {
 public:
  using Watcher = std::function<void(const State&, const Record&)>;

  /// Of a new task, if the store has none with that id.
  Journal(Store& store, std::string_view id, Watcher watcher);

  /// Stores an event, and then tells the watcher.
  void log(TaskEvent event);
  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] fs::path folder() const { return store_.folder(state_.id); }

 private:
  Store& store_;
  Fd lock_;
  State state_;
  Watcher watcher_;
};

}  // namespace foregone::tasks
