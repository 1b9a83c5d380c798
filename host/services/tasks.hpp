// Task mode, for those who start tasks or show them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/async.hpp"
#include "host/base/file.hpp"

namespace foregone {

struct TaskOrder {
  std::string goal;
  fs::path out;  ///< Absolute. Empty for a new folder in the workspace.
  bool allow_fetch = false;
  std::string model;  ///< Empty for that of the host.
};

/// The tasks of every process that uses this home. An id that no task has makes `snapshot` and `artifact`
/// empty, and the others throw `UsageError`.
class Tasks {
 public:
  static constexpr std::string_view service_name = "tasks";
  virtual ~Tasks() = default;

  /// Starts a task in the background, and returns its id. Throws `UsageError` for a bad order.
  virtual std::string start(TaskOrder order) = 0;
  /// Takes up a task of this workspace where it stopped; one that has passed or failed stays as it is. Throws
  /// `Error` if it is running.
  virtual void resume(std::string_view id) = 0;
  /// Has a task end as `interrupted`. False if this host is not running it.
  virtual bool cancel(std::string_view id) = 0;
  /// Interrupts this host's tasks and waits for them. Await it before the host goes.
  virtual Task<> stop() = 0;
  /// Erases a task with its sessions, but not what it delivered. Throws `Error` if it is running.
  virtual void erase(std::string_view id) = 0;

  /// Newest first, each as `schemas/task-summary.json`; of one workspace, or of all if that is empty.
  virtual std::vector<std::string> list(const fs::path& workspace, std::int64_t limit) = 0;
  /// The task as it stands, as `schemas/task.json`.
  virtual std::optional<std::string> snapshot(std::string_view id) = 0;
  /// Some events from position `from` on (the first is 0), each as `schemas/task-event.json`. While the task
  /// runs, here or in another process, it waits for one; so none means that the task is not running.
  virtual Task<std::vector<std::string>> events(std::string id, std::int64_t from) = 0;
  /// The bytes of the artifact that has this `sha256` in the snapshot. A model chose them: they are not safe
  /// to show as a page.
  virtual Task<std::optional<std::string>> artifact(std::string id, std::string sha256) = 0;
};

}  // namespace foregone
