// The spawner: it starts commands from inside the sandbox, with no more rights than they have, and ends
// when the host does. Each command runs under a keeper, a process that adopts all that the command leaves
// behind, and so can kill all of it. This program uses the C library alone.
#include <fcntl.h>
#include <poll.h>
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

struct Packet {
  std::array<char, kMaxRequestBytes> bytes;
  std::size_t size;
  std::array<int, kMaxAttached> fds;
  std::size_t fd_count;
};

/// False once the other end has closed.
bool receive(int socket, Packet& packet) {
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof packet.fds)> control{};
  iovec data{packet.bytes.data(), packet.bytes.size()};
  msghdr message{
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
  const auto got = ::recvmsg(socket, &message, MSG_CMSG_CLOEXEC);
  if (got <= 0) return false;
  packet.size = got;
  packet.fd_count = 0;
  if (const auto* attached = CMSG_FIRSTHDR(&message); attached != nullptr) {
    packet.fd_count = (attached->cmsg_len - CMSG_LEN(0)) / sizeof(int);
    std::memcpy(packet.fds.data(), CMSG_DATA(attached), packet.fd_count * sizeof(int));
  }
  return true;
}

/// Returns 0, or an error number.
int start_command(Packet& request, pid_t& command) {
  static std::array<char*, kMaxRequestBytes + 2> texts;
  char* const folder = request.bytes.data();
  char* next = std::strchr(folder, 0) + 1;
  const std::size_t argc = std::strtoul(next, &next, 10);
  std::size_t count = 0;
  for (++next; next < folder + request.size; next = std::strchr(next, 0) + 1) {
    texts[count++] = next;
    if (count == argc) texts[count++] = nullptr;
  }
  texts[count] = nullptr;
  environ = &texts[argc + 1];  // The search for the program reads PATH from here.
  if (::chdir(folder) != 0) return errno;

  // Not `posix_spawn`, which would make two system calls for each signal, though none has a handler here.
  static volatile int error;
  error = 0;
  command = ::vfork();  // NOLINT(bugprone-unsafe-functions)
  if (command == 0) {
    ::setpgid(0, 0);
    ::dup2(request.fds[out_writer], STDOUT_FILENO);
    ::dup2(request.fds[err_writer], STDERR_FILENO);
    if (request.fd_count > side_channel) ::dup2(request.fds[side_channel], kSideChannelFd);
    const sigset_t none{};
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    ::execvp(texts[0], texts.data());
    error = errno;
    ::_exit(1);
  }
  if (command < 0) return errno;
  if (error != 0) ::waitpid(command, nullptr, 0);
  return error;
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
  Keeper(int socket, int signals, Packet& request) : socket_(socket), signals_(signals), request_(request) {}

  /// Runs one command after another, until one leaves a process behind or is killed.
  void serve() {
    report({Report::Kind::ready});
    while (await_request() && run_command()) {
      for (std::size_t at = out_reader; at < request_.fd_count; ++at) ::close(request_.fds[at]);
    }
  }

 private:
  bool await_request() {
    std::array<pollfd, 2> watched{{{signals_, POLLIN}, {socket_, POLLIN}}};
    // A packet with no descriptors is an order to kill that came too late.
    for (request_.fd_count = 0; request_.fd_count < side_channel;) {
      ::poll(watched.data(), watched.size(), -1);
      if (watched[0].revents != 0 ? next_signal(signals_) == SIGHUP : !receive(socket_, request_))
        return false;
    }
    return true;
  }

  /// Whether the host was told that the keeper is idle.
  bool run_command() {
    const int error = start_command(request_, command_);
    ::close(request_.fds[out_writer]);
    ::close(request_.fds[err_writer]);
    if (error != 0) {
      report({Report::Kind::not_started, true, error});
      return true;
    }
    std::array<pollfd, 4> watched{{{signals_, POLLIN}, {socket_, POLLIN}, {-1}, {-1}}};
    auto& [signals, host, out, err] = watched;
    for (is_idle_ = false; reap(WNOHANG);) {
      ::poll(watched.data(), watched.size(), -1);
      char order = 0;
      const bool is_orphaned = signals.revents != 0 && next_signal(signals_) == SIGHUP;
      if (is_orphaned || (host.revents != 0 && ::read(socket_, &order, 1) > 0)) {
        kill_all();
        return false;
      }
      if (host.revents != 0) {
        // The host has what it wanted. A server that the command left behind must not die of a full pipe.
        host.fd = -1;
        out = {request_.fds[out_reader], POLLIN};
        err = {request_.fds[err_reader], POLLIN};
      }
      discard(out);
      discard(err);
    }
    return is_idle_;
  }

  void report(Report what) const { ::send(socket_, &what, sizeof what, MSG_NOSIGNAL); }

  void discard(pollfd& pipe) {
    if (pipe.revents != 0 && ::read(pipe.fd, request_.bytes.data(), request_.bytes.size()) == 0) pipe.fd = -1;
  }

  /// Collects the children that have ended. False once there are none left.
  bool reap(int patience) {
    const bool may_idle = patience == WNOHANG;
    int status = 0, ending = -1;
    pid_t ended = 0;
    while ((ended = ::waitpid(-1, &status, patience)) > 0) {
      patience = WNOHANG;
      if (ended == command_) ending = status;
    }
    if (ending != -1) {
      command_ = 0;
      is_idle_ = may_idle && ended < 0;
      report(WIFEXITED(ending) ? Report{Report::Kind::exited, is_idle_, WEXITSTATUS(ending)}
                               : Report{Report::Kind::signalled, is_idle_, WTERMSIG(ending)});
    }
    return ended == 0;
  }

  void kill_all() {
    if (command_ != 0) ::kill(-command_, SIGKILL);
    do kill_children();
    while (reap(0));
  }

  int socket_;
  int signals_;
  Packet& request_;
  pid_t command_ = 0;
  bool is_idle_ = false;
};

/// By descriptor, the keeper that serves each socket. The spawner holds the sockets too, so that one does not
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

void fork_keeper(Packet& packet, int signals, Keepers& keepers) {
  const auto spawner = ::getpid();
  const int socket = packet.fds[0];
  const auto keeper = socket < std::ssize(keepers) ? ::fork() : -1;
  if (keeper == 0) {
    close_sockets(keepers, 0);
    ::close(kControlFd);
    ::setpgid(0, 0);  // The host kills the spawner's group, and a keeper must outlast that to clean up.
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    ::prctl(PR_SET_PDEATHSIG, SIGHUP);
    if (::getppid() == spawner) Keeper(socket, signals, packet).serve();
    ::_exit(0);
  }
  if (keeper > 0) {
    keepers[socket] = keeper;
  } else {
    ::close(socket);
  }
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

  static Packet packet;
  Keepers keepers{};
  std::array<pollfd, 2> watched{{{signals, POLLIN}, {kControlFd, POLLIN}}};
  while (reap_keepers(keepers)) {
    ::poll(watched.data(), watched.size(), -1);
    if (watched[0].revents != 0) {
      next_signal(signals);
    } else if (receive(kControlFd, packet) && packet.fd_count == 1) {
      fork_keeper(packet, signals, keepers);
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
