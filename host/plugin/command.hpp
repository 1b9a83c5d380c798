#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/async.hpp"
#include "host/base/error.hpp"
#include "host/base/registration.hpp"

namespace foregone {

class Host;
struct HostOptions;

/// A command's own option (`--port`) or positional argument (`FILE`).
struct Option {
  enum class Kind : std::uint8_t { flag, value, list };
  std::string_view name;
  std::string_view help;
  Kind kind = Kind::value;
  bool required = false;
};

/// One run of a command.
class Invocation {
 public:
  using Arguments = std::map<std::string, std::vector<std::string>, std::less<>>;
  Invocation(const HostOptions& options, Arguments arguments);
  ~Invocation();

  /// The host for `-C`'s workspace, configured at first use, with nothing mounted.
  Host& host();
  /// What `host()` is made from. Copy and change it for a host on another workspace or home.
  [[nodiscard]] const HostOptions& host_options() const { return options_; }

  // By the name in the command's `Option`.
  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] std::string value(std::string_view name, std::string_view otherwise = "") const;
  [[nodiscard]] std::vector<std::string> values(std::string_view name) const;
  /// Throws `UsageError` unless it is absent or a whole number from `least` to `most`.
  [[nodiscard]] std::optional<std::int64_t> integer(std::string_view name, std::int64_t least,
                                                    std::int64_t most) const;
  [[nodiscard]] bool json() const { return has("--json"); }

  /// Ctrl-C cancels the command's task, unless a handler is registered here. SIGTERM always cancels it.
  Registration on_interrupt(std::function<void()> handler);
  /// Calls that handler; false if there is none.
  [[nodiscard]] bool interrupt() const;

 private:
  const HostOptions& options_;
  Arguments arguments_;
  std::function<void()> on_interrupt_;
  std::unique_ptr<Host> host_;
};

/// Every command also takes `-C`, `--patch` and `--json`.
struct Command {
  std::string_view name;  ///< One word, or two for a command in a group: `audit verify`.
  std::string_view summary;
  std::vector<Option> options;
  bool runs_turns = false;  ///< It takes every plugin's `ConfigFlag`s, such as `-m`.
  /// What it throws is printed as one line, and gives exit code 1, or 2 for a `UsageError`.
  Task<ExitCode> (*run)(Invocation&) = nullptr;
  bool listed = true;  ///< False for one that only programs call: help and completion leave it out.
};

}  // namespace foregone
