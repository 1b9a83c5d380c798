// The spawner: it starts commands from inside the sandbox, with no more rights than they have, and ends
// when the host does. Each command gets a keeper, a process that adopts all that the command leaves
// behind, and so can kill all of it. This program uses the C library alone.
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "protocol.hpp"

namespace foregone::sandbox {
namespace {

struct Request {
  std::array<char, kMaxRequestBytes> bytes;
  std::size_t size;
  std::array<int, kMaxAttached> fds;
  std::size_t fd_count;
};

bool receive(Request& request) {
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof request.fds)> control{};
  iovec data{request.bytes.data(), request.bytes.size()};
  msghdr message{
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
  const auto got = ::recvmsg(kControlFd, &message, MSG_CMSG_CLOEXEC);
  const auto* attached = got > 0 ? CMSG_FIRSTHDR(&message) : nullptr;
  if (attached == nullptr) return false;
  request.size = got;
  request.fd_count = (attached->cmsg_len - CMSG_LEN(0)) / sizeof(int);
  std::memcpy(request.fds.data(), CMSG_DATA(attached), request.fd_count * sizeof(int));
  return request.fd_count >= side_channel;
}

/// Returns 0, or an error number.
int start_command(Request& request, pid_t& command) {
  static std::array<char*, kMaxRequestBytes + 2> texts;
  char* const folder = request.bytes.data();
  char* next = std::strchr(folder, 0) + 1;
  const std::size_t argc = std::strtoul(next, &next, 10);
  std::size_t count = 0;
  for (++next; next < folder + request.size; next = std::strchr(next, 0) + 1) {
    texts[count++] = next;
    if (count == argc) ++count;
  }
  environ = &texts[argc + 1];  // The search for the program reads PATH from here.
  if (::chdir(folder) != 0) return errno;

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, request.fds[out_writer], STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, request.fds[err_writer], STDERR_FILENO);
  if (request.fd_count > side_channel) {
    ::posix_spawn_file_actions_adddup2(&actions, request.fds[side_channel], kSideChannelFd);
  }
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  const sigset_t none{};
  ::posix_spawnattr_setsigmask(&attributes, &none);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
  return ::posix_spawnp(&command, texts[0], &actions, &attributes, texts.data(), environ);
}

/// Kills each child with its process group. What they had started then becomes this process's children.
void kill_children() {
  FILE* children = std::fopen("/proc/thread-self/children", "re");
  if (children == nullptr) return;
  for (std::array<char, 16> word{}; std::fscanf(children, "%15s", word.data()) == 1;) {
    const auto child = static_cast<pid_t>(std::strtol(word.data(), nullptr, 10));
    if (const auto group = ::getpgid(child); group > 1 && group != ::getpgrp()) ::kill(-group, SIGKILL);
    ::kill(child, SIGKILL);
  }
  (void)std::fclose(children);
}

int next_signal(int signals) {
  signalfd_siginfo info{};
  return ::read(signals, &info, sizeof info) > 0 ? static_cast<int>(info.ssi_signo) : 0;
}

class Keeper {
 public:
  Keeper(Request& request, int signals) : request_(request), signals_(signals) {}

  void run() {
    report({Report::Kind::accepted, 0});
    if (const int error = start_command(request_, command_))
      return report({Report::Kind::not_started, error});
    ::close(request_.fds[out_writer]);
    ::close(request_.fds[err_writer]);
    std::array<pollfd, 4> watched{{{signals_, POLLIN}, {request_.fds[job_socket], POLLIN}, {-1}, {-1}}};
    auto& [signals, host, out, err] = watched;
    while (reap(WNOHANG)) {
      ::poll(watched.data(), watched.size(), -1);
      if (signals.revents != 0 && next_signal(signals_) == SIGHUP) return kill_all();
      if (host.revents != 0) {
        if (char order = 0; ::read(host.fd, &order, 1) > 0) return kill_all();
        // The host has what it wanted. A server that the command left behind must not die of a full pipe.
        host.fd = -1;
        out = {request_.fds[out_reader], POLLIN};
        err = {request_.fds[err_reader], POLLIN};
      }
      discard(out);
      discard(err);
    }
  }

 private:
  void report(Report what) const { ::send(request_.fds[job_socket], &what, sizeof what, MSG_NOSIGNAL); }

  void discard(pollfd& pipe) {
    if (pipe.revents != 0 && ::read(pipe.fd, request_.bytes.data(), request_.bytes.size()) == 0) pipe.fd = -1;
  }

  /// Collects the children that have ended. False once there are none left.
  bool reap(int patience) {
    int status = 0;
    pid_t ended = 0;
    while ((ended = ::waitpid(-1, &status, patience)) > 0) {
      patience = WNOHANG;
      if (ended != command_) continue;
      command_ = 0;
      report(WIFEXITED(status) ? Report{Report::Kind::exited, WEXITSTATUS(status)}
                               : Report{Report::Kind::signalled, WTERMSIG(status)});
    }
    return ended == 0;
  }

  void kill_all() {
    if (command_ != 0) ::kill(-command_, SIGKILL);
    do kill_children();
    while (reap(0));
  }

  Request& request_;
  int signals_;
  pid_t command_ = 0;
};

/// By descriptor, the keeper of each job's socket. The spawner holds the sockets too, so that one does not
/// close when its keeper is killed, but only after what that keeper left has been.
using Keepers = std::array<pid_t, 1024>;

/// Closes the socket of one keeper, or with 0 of all.
void close_sockets(Keepers& keepers, pid_t of) {
  for (int socket = 0; auto& keeper : keepers) {
    if (keeper != 0 && (of == 0 || keeper == of)) {
      ::close(socket);
      keeper = 0;
    }
    ++socket;
  }
}

void fork_keeper(Request& request, int signals, Keepers& keepers) {
  const auto spawner = ::getpid();
  const std::size_t socket = request.fds[job_socket];
  const auto keeper = socket < keepers.size() ? ::fork() : -1;
  if (keeper == 0) {
    close_sockets(keepers, 0);
    ::close(kControlFd);
    ::setpgid(0, 0);  // The host kills the spawner's group, and a keeper must outlast that to clean up.
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    ::prctl(PR_SET_PDEATHSIG, SIGHUP);
    if (::getppid() == spawner) Keeper(request, signals).run();
    ::_exit(0);
  }
  if (keeper > 0) keepers[socket] = keeper;
  for (std::size_t at = keeper > 0 ? out_writer : job_socket; at < request.fd_count; ++at)
    ::close(request.fds[at]);
}

/// False if a keeper was killed or stopped, which leaves its command unwatched.
bool reap_keepers(Keepers& keepers) {
  for (int status = 0, ended = 0; (ended = ::waitpid(-1, &status, WNOHANG | WUNTRACED)) > 0;) {
    if (!WIFEXITED(status)) return false;
    close_sockets(keepers, ended);
  }
  return true;
}

void serve() {
  // Commands run as the same user: this keeps them out of the spawner's memory and descriptors.
  ::prctl(PR_SET_DUMPABLE, 0);
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  ::prctl(PR_SET_NAME, "spawner");
  ::close(kImageFd);
  sigset_t set;
  ::sigfillset(&set);
  ::sigprocmask(SIG_BLOCK, &set, nullptr);
  const int signals = ::signalfd(-1, &set, SFD_CLOEXEC);

  static Request request;
  Keepers keepers{};
  std::array<pollfd, 2> watched{{{signals, POLLIN}, {kControlFd, POLLIN}}};
  while (reap_keepers(keepers)) {
    ::poll(watched.data(), watched.size(), -1);
    if (watched[0].revents != 0) {
      next_signal(signals);
    } else if (receive(request)) {
      fork_keeper(request, signals, keepers);
    } else {
      break;
    }
  }
  do kill_children();
  while (::wait(nullptr) > 0);
  ::close(kControlFd);  // The host waits for this, which would otherwise come only after the slower exit.
}

}  // namespace
}  // namespace foregone::sandbox

int main() {
  foregone::sandbox::serve();
}
