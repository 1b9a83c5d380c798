// Child processes, and the pipes that lead to them.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/async.hpp"
#include "host/base/file.hpp"

namespace foregone {

/// Both ends close on exec. The end that the host keeps is non-blocking.
struct Pipe {
  Fd ours;
  Fd theirs;  ///< For `ProcessSpec::descriptors`. Drop it once the child has started, or no end is ever seen.

  static Pipe from_child();
  static Pipe to_child();
};

/// Waits for the next bytes from a non-blocking descriptor; empty at its end. One reader at a time.
Task<std::string> read_some(int fd);

/// Writes all of `bytes` to a non-blocking descriptor; false if nobody reads it any more. One writer at a
/// time, and `bytes` must outlive the task.
Task<bool> write_fully(int fd, std::string_view bytes);

struct ProcessSpec {
  std::vector<std::string> argv;         ///< A program without a slash is looked for on the host's PATH.
  std::vector<std::string> environment;  ///< `NAME=value`. Nothing is inherited.
  fs::path folder;                       ///< Empty for the host's own.
  /// The child's descriptors 0, 1, 2 and so on; it gets no others. A negative one, like a missing one of the
  /// first three, is /dev/null.
  std::vector<int> descriptors;
};

/// How a process ended: exactly one is set.
struct Exit {
  std::optional<int> code;
  std::optional<int> signal;
};

/// A child in a session of its own, and so with no terminal, whose signals are all as a shell leaves them.
class Process {
 public:
  /// Throws `Error` if the program cannot be started.
  explicit Process(const ProcessSpec& spec);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  /// Kills the child's process group, even if the child itself has ended.
  ~Process();

  [[nodiscard]] int id() const { return id_; }
  /// Sends a signal to the child's process group.
  void signal(int number) const;
  /// Nothing while the child runs.
  [[nodiscard]] std::optional<Exit> ended() const;
  /// One waiter at a time.
  [[nodiscard]] Task<Exit> wait() const;

 private:
  int id_ = 0;
  Fd handle_;
};

/// The variables by which programs find a proxy, and the authorities to trust.
inline constexpr std::array kNetworkVariables{"HTTP_PROXY",    "HTTPS_PROXY",  "NO_PROXY",
                                              "http_proxy",    "https_proxy",  "no_proxy",
                                              "SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS"};

/// `NAME=value` for each of the host's variables that `names` lists. A final `*` stands for any ending.
std::vector<std::string> inherited_environment(const std::vector<std::string>& names);

}  // namespace foregone
