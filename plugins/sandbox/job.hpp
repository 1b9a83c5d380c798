#pragma once

#include <functional>
#include <memory>
#include <string>

#include "host/services/sandbox.hpp"
#include "pipe_status.hpp"
#include "spawner.hpp"

namespace foregone::sandbox {

/// A command that a keeper has been given.
class Job final : public SandboxJob {
 public:
  struct Parts {
    std::string program;
    JobChannels channels;
    PipeStatus pipe_status;
    std::function<fs::path()> name_output_file;
    /// Called for each result; what it returns is added to the text.
    std::function<std::string(const Receipt&)> remark;
    /// Ends once no process of the job is left.
    Registration at_work;
    /// Takes over `at_work`, and the socket that closes at that time, if the job is destroyed before then.
    std::function<void(Fd socket, Registration at_work)> hand_over;
  };

  explicit Job(Parts parts);
  ~Job() override;

  Task<ToolResult> report(Duration patience) override;
  Task<ToolResult> stop() override;
  /// Waits for the end, and kills the command if that takes longer than `limit`.
  Task<ToolResult> finish(Duration limit);
  /// The end of the stream that was written last.
  [[nodiscard]] std::string latest_output() const;

 private:
  struct State;
  Task<> kill();
  ToolResult result(std::optional<Duration> exceeded = std::nullopt);

  std::shared_ptr<State> state_;
  std::function<std::string(const Receipt&)> remark_;
  std::function<void(Fd, Registration)> hand_over_;
  TaskGroup readers_;
};

}  // namespace foregone::sandbox
