#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "job.hpp"
#include "layout.hpp"
#include "private_folder.hpp"
#include "sweep.hpp"

namespace foregone::sandbox {

/// One agent's sandbox: its policy, its private folder and its spawners, each made at first use.
class Enclosure : public std::enable_shared_from_this<Enclosure> {
 public:
  explicit Enclosure(Terms terms) : terms_(std::move(terms)) {}
  /// Kills every command.
  ~Enclosure();

  Task<std::unique_ptr<Job>> start(SandboxCommand command);
  /// Starts the usual spawner ahead of need.
  void warm_up();
  /// The policy as of now.
  const Policy& policy();
  /// To be held for as long as something of the agent's can change files.
  Registration begin_work();
  /// What to do if the workspace is a subfolder of a repository that git cannot work on; else empty.
  std::string git_advice();

 private:
  enum class Kind : std::uint8_t { usual, read_only, unconfined };

  [[nodiscard]] Kind kind_for(const SandboxCommand& command) const;
  Result<std::shared_ptr<Spawner>> spawner(Kind kind);
  Task<Result<JobChannels>> submit(Kind kind, const SpawnRequest& request);
  void redraw();
  void sweep();
  std::string after_command(Kind kind);
  std::string explain_git(const Receipt& receipt);
  fs::path name_output_file();

  Terms terms_;
  PrivateFolder scratch_;
  std::optional<Policy> policy_;
  std::vector<fs::path> fragile_mounts_;
  std::string mount_identity_;
  Shifts shifts_;
  std::optional<Sweep> sweep_;
  std::string unreported_;  ///< What sweeps have done that the model has not been told.
  std::map<Kind, std::shared_ptr<Spawner>> spawners_;
  int output_files_ = 0;
  TaskGroup left_behind_;
};

}  // namespace foregone::sandbox
