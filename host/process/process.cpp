#include "host/process/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <csignal>

#include "host/base/registration.hpp"
#include "host/base/text.hpp"

namespace foregone {
namespace {

constexpr int kStandardStreams = 3;

Pipe make_pipe(std::size_t our_end) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw Error("cannot make a pipe: {}", errno_text());
  ::fcntl(ends[our_end], F_SETFL, O_NONBLOCK);
  return {Fd(ends[our_end]), Fd(ends[1 - our_end])};
}

Task<> wait_writable(int fd) {
  asio::posix::stream_descriptor descriptor(event_loop(), fd);
  const Registration keep_open([&] { descriptor.release(); });
  co_await descriptor.async_wait(asio::posix::descriptor_base::wait_write, asio::use_awaitable);
}

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  for (const auto& text : texts) {
    if (text.contains('\0'))
      throw Error("an argument or variable holds a NUL byte, which no program can take");
    pointers.push_back(const_cast<char*>(text.c_str()));
  }
  pointers.push_back(nullptr);
  return pointers;
}

/// Returns copies that must stay open until the spawn. They lie above every target, so none is overwritten.
std::vector<Fd> arrange_descriptors(posix_spawn_file_actions_t& actions, std::vector<int> sources) {
  const int count = std::max<int>(sources.size(), kStandardStreams);
  sources.resize(count, -1);
  std::vector<Fd> copies;
  for (int target = 0; target < count; ++target) {
    if (sources[target] < 0) {
      ::posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR, 0);
      continue;
    }
    const auto& copy = copies.emplace_back(::fcntl(sources[target], F_DUPFD_CLOEXEC, count));
    if (!copy) throw Error("cannot pass a descriptor to a child: {}", errno_text());
    ::posix_spawn_file_actions_adddup2(&actions, copy.get(), target);
  }
  ::posix_spawn_file_actions_addclosefrom_np(&actions, count);
  return copies;
}

int spawn(const ProcessSpec& spec) {
  if (spec.argv.empty()) throw Error("cannot start a command that names no program");
  const auto argv = pointers_to(spec.argv);
  const auto environment = pointers_to(spec.environment);

  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawnattr_init(&attributes);
  const Registration release([&] {
    ::posix_spawn_file_actions_destroy(&actions);
    ::posix_spawnattr_destroy(&attributes);
  });
  const auto copies = arrange_descriptors(actions, spec.descriptors);
  if (!spec.folder.empty()) ::posix_spawn_file_actions_addchdir_np(&actions, spec.folder.c_str());
  sigset_t signals;
  ::sigemptyset(&signals);
  ::posix_spawnattr_setsigmask(&attributes, &signals);
  ::sigfillset(&signals);
  ::posix_spawnattr_setsigdefault(&attributes, &signals);
  ::posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  pid_t id = 0;
  errno = ::posix_spawnp(&id, argv[0], &actions, &attributes, argv.data(), environment.data());
  if (errno != 0) throw Error("cannot start {}: {}", spec.argv[0], errno_text());
  return id;
}

void kill_and_reap(int id) {
  ::kill(-id, SIGKILL);
  while (::waitpid(id, nullptr, 0) < 0 && errno == EINTR) continue;
}

}  // namespace

Pipe Pipe::from_child() {
  return make_pipe(0);
}

Pipe Pipe::to_child() {
  return make_pipe(1);
}

Task<std::string> read_some(int fd) {
  // Shared by all readers, since nothing waits between filling it and copying from it.
  static std::array<char, 65536> chunk;
  while (true) {
    co_await wait_readable(fd);
    const auto got = ::read(fd, chunk.data(), chunk.size());
    if (got > 0) co_return std::string(chunk.data(), got);
    if (got == 0 || (errno != EAGAIN && errno != EINTR)) co_return "";
  }
}

Task<bool> write_fully(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto put = ::write(fd, bytes.data(), bytes.size());
    if (put >= 0) {
      bytes.remove_prefix(put);
    } else if (errno == EAGAIN) {
      co_await wait_writable(fd);
    } else if (errno != EINTR) {
      co_return false;
    }
  }
  co_return true;
}

Process::Process(const ProcessSpec& spec)
    : id_(spawn(spec)), handle_(static_cast<int>(::syscall(SYS_pidfd_open, id_, 0))) {
  if (handle_) return;
  const auto cause = errno_text();
  kill_and_reap(id_);
  throw Error("cannot watch {}: {}", spec.argv[0], cause);
}

Process::~Process() {
  kill_and_reap(id_);
}

void Process::signal(int number) const {
  ::kill(-id_, number);
}

std::optional<Exit> Process::ended() const {
  // The child is reaped only at destruction: until then its id cannot pass to another process group.
  siginfo_t found{};
  if (::waitid(P_PID, id_, &found, WEXITED | WNOHANG | WNOWAIT) != 0) {
    throw Error("cannot learn how process {} ended: {}", id_, errno_text());
  }
  if (found.si_pid == 0) return std::nullopt;
  return found.si_code == CLD_EXITED ? Exit{.code = found.si_status} : Exit{.signal = found.si_status};
}

Task<Exit> Process::wait() const {
  while (true) {
    if (const auto exit = ended()) co_return *exit;
    co_await wait_readable(handle_.get());
  }
}

std::vector<std::string> inherited_environment(const std::vector<std::string>& names) {
  std::vector<std::string> kept;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    const auto name = variable.substr(0, variable.find('='));
    const auto lists_it = [&](std::string_view pattern) { return matches_name(pattern, name); };
    if (std::ranges::any_of(names, lists_it)) kept.emplace_back(variable);
  }
  return kept;
}

}  // namespace foregone
