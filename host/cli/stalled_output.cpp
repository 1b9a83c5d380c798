#include "host/cli/stalled_output.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>
#include <array>
#include <cerrno>
#include <csignal>

namespace foregone {
namespace {

constexpr unsigned kPatienceSeconds = 2;

std::array<void (*)(int), NSIG> wrapped{};

void give_up_stalled(int /*signal*/) {
  const int before = errno;
  for (const int fd : {STDOUT_FILENO, STDERR_FILENO}) {
    pollfd ready{.fd = fd, .events = POLLOUT};
    if (::poll(&ready, 1, 0) != 0 || ::isatty(fd) != 0) continue;
    const int unwritable = ::open("/dev/null", O_RDONLY | O_CLOEXEC);
    ::dup2(unwritable, fd);
    ::close(unwritable);
  }
  ::alarm(kPatienceSeconds);
  errno = before;
}

void start_watching(int signal) {
  (void)std::signal(SIGALRM, give_up_stalled);
  ::alarm(kPatienceSeconds);
  wrapped[signal](signal);
}

}  // namespace

void watch_output_after(int signal) {
  struct sigaction action{};
  ::sigaction(signal, nullptr, &action);
  if (action.sa_handler == SIG_IGN || action.sa_handler == SIG_DFL) return;
  wrapped.at(signal) = action.sa_handler;
  action.sa_handler = start_watching;
  ::sigaction(signal, &action, nullptr);
}

void stop_watching_output() {
  ::alarm(0);
}

}  // namespace foregone
