#include "host/cli/stalled_output.hpp"

#include <unistd.h>
#include <array>
#include <csignal>

#include "host/base/file.hpp"

namespace foregone {
namespace {

constexpr unsigned kPatienceSeconds = 2;

std::array<void (*)(int), NSIG> wrapped{};

void lose_patience(int /*signal*/) {
  refuse_stalled_writes(true);
  ::alarm(kPatienceSeconds);
}

void start_watching(int signal) {
  // With no SA_RESTART, the alarm interrupts a write that waits.
  struct sigaction action{};
  action.sa_handler = lose_patience;
  ::sigaction(SIGALRM, &action, nullptr);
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
  refuse_stalled_writes(false);
}

}  // namespace foregone
