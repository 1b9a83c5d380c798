#include "pipe_status.hpp"

#include <sys/stat.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <ranges>

#include "host/base/text.hpp"
#include "spawner.hpp"
#include "spawner/protocol.hpp"

namespace foregone::sandbox {
namespace {

// The hook leaves `$?` as it found it, and is silent under `set -x`. A script's own EXIT trap would replace
// it, so `trap` is wrapped to put the hook back in front.
static_assert(kSideChannelFd == 198);
constexpr std::string_view kPrelude = R"bash(unset BASH_ENV
__foregone_report() { local IFS=' '; builtin echo "${*:2}" >&198; return "$1"; }
__foregone_hook='{ __foregone_report "$?" "${PIPESTATUS[@]}" && :; } 2>/dev/null'
__foregone_arm() { __foregone_shell=$BASHPID; builtin trap -- "$__foregone_hook" EXIT; }
__foregone_arm
trap() {
  builtin trap "$@" || return
  {
    ((BASHPID == __foregone_shell)) || return 0
    local __foregone_busy=1
    eval "set -- $(builtin trap -p EXIT)"
    [[ ${3-} == "$__foregone_hook"* ]] || builtin trap -- "$__foregone_hook"$'\n'"${3-}" EXIT
  } 2>/dev/null
}
)bash";

// Subshells do not inherit the hook, so each is given its own before its first command. `$_` is kept.
constexpr std::string_view kInSubshells = R"bash(set -T
builtin trap '{ ((BASHPID == __foregone_shell || ${__foregone_busy-0})) || __foregone_arm "$_"; } 2>/dev/null' DEBUG
)bash";

/// How many subshells close the script, as the one in `(cd sub && make | tail) 2>&1` does.
std::size_t closing_subshells(std::string_view script) {
  std::size_t count = 0;
  for (script = trim(script);; script = trim(script)) {
    if (script.ends_with("2>&1")) {
      script.remove_suffix(4);
    } else if (script.ends_with(')') || script.ends_with(';')) {
      count += script.ends_with(')') ? 1 : 0;
      script.remove_suffix(1);
    } else {
      return count;
    }
  }
}

bool shows_failure(std::string_view report) {
  constexpr std::string_view kBrokenPipe = "141";
  auto stages = split(report, ' ');
  stages.pop_back();
  return std::ranges::any_of(stages, [&](auto status) { return status != "0" && status != kBrokenPipe; });
}

}  // namespace

PipeStatus::PipeStatus(std::string_view script)
    : may_exec_(script.contains("exec ")), subshells_(closing_subshells(script)) {
  if (!script.contains('|')) return;
  const auto prelude = fmt::format("{}{}", kPrelude, subshells_ > 0 ? kInSubshells : "");
  file_ = memory_file("prelude", prelude);
  reports_at_ = static_cast<off_t>(prelude.size());
}

std::string PipeStatus::variable() {
  return fmt::format("BASH_ENV=/dev/fd/{}", kSideChannelFd);
}

bool PipeStatus::earlier_stage_failed() const {
  struct stat found{};
  if (!file_ || ::fstat(file_.get(), &found) != 0) return false;
  std::array<char, 4096> bytes{};
  const auto from = std::max<off_t>(reports_at_, found.st_size - std::ssize(bytes));
  const auto got = ::pread(file_.get(), bytes.data(), bytes.size(), from);
  // After `exec` there is no report, and no closing pipeline either.
  if (got <= 0) return !may_exec_;
  // The script's own shell reports last, just after the subshells that close it.
  const auto reports = lines_of({bytes.data(), static_cast<std::size_t>(got)});
  return std::ranges::any_of(reports | std::views::reverse | std::views::take(subshells_ + 1), shows_failure);
}

}  // namespace foregone::sandbox
