// The host's end of a spawner (spawner/main.cpp).
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/process/process.hpp"

namespace foregone::sandbox {

struct SpawnRequest {
  fs::path folder;
  std::vector<std::string> argv;
  std::vector<std::string> environment;
  int side_channel = -1;
};

/// The host's ends of what leads to one command. All are non-blocking.
struct JobChannels {
  Fd socket, out, err;
  /// Takes `socket` once its keeper is idle, which spares the next command a fork.
  std::function<void(Fd)> give_back;
};

/// Has the command at the other end killed, with all that it started.
void order_kill(int job_socket);

/// A file in memory that holds `bytes`, with its offset at their end.
Fd memory_file(const char* name, std::string_view bytes);

/// Destroying it kills every command that it started.
class Spawner {
 public:
  /// `wrapper` is the command line that confines it; empty for none. This does not wait for it to start.
  explicit Spawner(std::vector<std::string> wrapper);
  ~Spawner();

  /// Fails, with what the spawner or its wrapper had to say, only if the command has not been started.
  static Task<Result<JobChannels>> submit(std::shared_ptr<Spawner> spawner, const SpawnRequest& request);

 private:
  [[nodiscard]] std::string complaint() const;

  Fd control_;
  Fd errors_;
  Fd idle_keeper_;
  bool has_served_ = false;
  std::optional<Process> process_;
};

}  // namespace foregone::sandbox
