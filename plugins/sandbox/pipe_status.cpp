#include "pipe_status.hpp"

#include <unistd.h>
#include <algorithm>
#include <array>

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
trap -- "$__foregone_hook" EXIT
trap() {
  builtin trap "$@" || return
  {
    [[ $BASHPID == "$$" ]] || return 0
    eval "set -- $(builtin trap -p EXIT)"
    [[ ${3-} == "$__foregone_hook"* ]] || builtin trap -- "$__foregone_hook"$'\n'"${3-}" EXIT
  } 2>/dev/null
}
)bash";

bool shows_failure(std::string_view report) {
  constexpr std::string_view kBrokenPipe = "141";
  auto stages = split(report, ' ');
  stages.pop_back();
  return std::ranges::any_of(stages, [&](auto status) { return status != "0" && status != kBrokenPipe; });
}

}  // namespace

PipeStatus::PipeStatus(std::string_view script) : may_exec_(script.contains("exec ")) {
  if (script.contains('|')) file_ = memory_file("prelude", kPrelude);
}

std::string PipeStatus::variable() {
  return fmt::format("BASH_ENV=/dev/fd/{}", kSideChannelFd);
}

bool PipeStatus::earlier_stage_failed() const {
  if (!file_) return false;
  std::array<char, 4096> reports{};
  const auto got = ::pread(file_.get(), reports.data(), reports.size(), kPrelude.size());
  // After `exec` there is no report, and no closing pipeline either.
  if (got <= 0) return !may_exec_;
  // Whatever else writes to the channel can only add doubt.
  const auto size = static_cast<std::size_t>(got);
  return size == reports.size() || std::ranges::any_of(lines_of({reports.data(), size}), shows_failure);
}

}  // namespace foregone::sandbox
