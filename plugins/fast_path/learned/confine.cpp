#include "confine.hpp"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#include <array>
#include <csignal>
#include <cstddef>

#include "host/process/process.hpp"

namespace foregone::fast_path {
namespace {

constexpr std::chrono::milliseconds kCpuTime{250};
/// Only for a child that gets no CPU, so it is generous: a busy machine is not the detector's fault.
constexpr std::chrono::seconds kDeadline{10};
constexpr rlim_t kMemory = rlim_t{64} << 20U;
constexpr std::size_t kLongestOutput = std::size_t{1} << 20U;
constexpr int kCannotConfine = 70;

#if defined(__x86_64__)
constexpr std::uint32_t kArchitecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr std::uint32_t kArchitecture = AUDIT_ARCH_AARCH64;
#else
#error "name this architecture for the system-call filter"
#endif

constexpr std::array kAllowedCalls{
    SYS_write,       SYS_exit_group, SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap,
#ifdef __has_feature
#if __has_feature(address_sanitizer)
    SYS_sigaltstack,  // ASan asks before each throw, long jump and exit.
#endif
#endif
};

bool filter_system_calls() {
  std::vector<sock_filter> program{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
                                   BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, kArchitecture, 1, 0),
                                   BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
                                   BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (const std::uint32_t call : kAllowedCalls) {
    program.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
    program.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  }
  program.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM));
  const sock_fprog filter{static_cast<unsigned short>(program.size()), program.data()};
  return ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

bool limit_resources() {
  const auto pages = read_file("/proc/self/statm", 1024);
  if (!pages) return false;
  const rlim_t mapped = std::strtoull(pages->c_str(), nullptr, 10) * ::getpagesize();
  const rlimit memory{mapped + kMemory, mapped + kMemory};
  const rlimit cpu{1, 1};
  // The timer is finer than the limit behind it. Its signal is the only one that gets through, and kills.
  const itimerval timer{.it_value = {.tv_usec = std::chrono::microseconds(kCpuTime).count()}};
  sigset_t others;
  ::sigfillset(&others);
  ::sigdelset(&others, SIGPROF);
  return ::setrlimit(RLIMIT_AS, &memory) == 0 && ::setrlimit(RLIMIT_CPU, &cpu) == 0 &&
         ::sigprocmask(SIG_SETMASK, &others, nullptr) == 0 && std::signal(SIGPROF, SIG_DFL) != SIG_ERR &&
         ::setitimer(ITIMER_PROF, &timer, nullptr) == 0;
}

[[noreturn]] void be_the_child(int output, const std::function<std::string()>& work) noexcept {
  // Its memory is a copy of the host's, which must never reach a core file.
  const bool confined = ::dup2(output, 0) == 0 && ::close_range(1, ~0U, 0) == 0 && limit_resources() &&
                        ::prctl(PR_SET_DUMPABLE, 0) == 0 && filter_system_calls();
  if (!confined) ::_exit(kCannotConfine);
  ::_exit(write_all(0, work()) ? 0 : 1);
}

class Child {
 public:
  explicit Child(pid_t id) : id_(id) {}
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    if (id_ != 0) (void)end();
  }

  /// Its wait status. One that has closed its pipe is on its way out, and keeps the status that it chose.
  int end() {
    int status = 0;
    ::kill(id_, SIGKILL);
    while (::waitpid(id_, &status, 0) < 0 && errno == EINTR) {
    }
    id_ = 0;
    return status;
  }

 private:
  pid_t id_;
};

Task<std::string> read_to_end(int fd) {
  std::string bytes;
  while (bytes.size() <= kLongestOutput) {
    const auto more = co_await read_some(fd);
    if (more.empty()) break;
    bytes += more;
  }
  co_return bytes;
}

}  // namespace

Task<Result<std::string>> run_confined(std::function<std::string()> work) {
  auto pipe = Pipe::from_child();
  const pid_t id = ::fork();
  if (id < 0) throw Error("cannot start a process for a detector: {}", errno_text());
  if (id == 0) be_the_child(pipe.theirs.get(), work);
  Child child(id);
  pipe.theirs = Fd();
  auto output = co_await within(kDeadline, read_to_end(pipe.ours.get()));
  const int status = child.end();
  if (WIFEXITED(status) && WEXITSTATUS(status) == kCannotConfine)
    throw Error("learned detectors cannot run here: the system refuses to confine their process");
  if (!output || (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF))
    co_return failure("it ran past its {} ms", kCpuTime.count());
  if (status != 0 || output->size() > kLongestOutput) co_return failure("its process died");
  co_return std::move(*output);
}

}  // namespace foregone::fast_path
