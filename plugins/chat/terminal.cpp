#include "terminal.hpp"

#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>
#include <array>
#include <cerrno>
#include <csignal>

#include "host/base/console.hpp"
#include "host/base/file.hpp"

namespace foregone::chat {
namespace {

/// Those that the command line does not turn into a cancellation.
constexpr std::array kSignals{SIGTSTP, SIGQUIT, SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
constexpr std::size_t kUsualColumns = 80;

// What the signal handler needs.
termios original;
bool brackets_pastes = false;
int continuations = -1;

void set_mode(const termios& mode, std::string_view paste_switch) {
  ::tcsetattr(STDIN_FILENO, TCSANOW, &mode);
  if (brackets_pastes) std::ignore = ::write(STDOUT_FILENO, paste_switch.data(), paste_switch.size());
}

void restore() {
  set_mode(original, "\x1b[?2004l");
}

void catch_once(int number);

void on_signal(int number) {
  const int before = errno;
  restore();
  sigset_t own;
  ::sigemptyset(&own);
  ::sigaddset(&own, number);
  ::pthread_sigmask(SIG_UNBLOCK, &own, nullptr);  // Not `SA_NODEFER`, which TSan ignores.
  (void)std::raise(number);
  // Only a stopped process comes back here.
  catch_once(number);
  RawTerminal::reassert();
  ::eventfd_write(continuations, 1);
  errno = before;
}

void catch_once(int number) {
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  ::sigaction(number, &action, nullptr);
}

}  // namespace

std::string styled(Style style, std::string_view text) {
  static const bool colour = console::has_colour(STDOUT_FILENO);
  return console::styled(style, text, colour);
}

void draw(std::string_view bytes) {
  (void)write_all(STDOUT_FILENO, bytes);
}

void draw_line(Style style, std::string_view text) {
  draw(styled(style, text) + '\n');
}

bool can_redraw() {
  return environment("TERM") != "dumb";
}

std::size_t columns() {
  winsize size{};
  return ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : kUsualColumns;
}

RawTerminal::RawTerminal() {
  if (::tcgetattr(STDIN_FILENO, &original) != 0) throw Error("cannot use the terminal: {}", errno_text());
  brackets_pastes = can_redraw();
  continuations = ::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  for (const int number : kSignals) catch_once(number);
  reassert();
}

RawTerminal::~RawTerminal() {
  restore();
  for (const int number : kSignals) (void)std::signal(number, SIG_DFL);
  ::close(continuations);
}

void RawTerminal::reassert() {
  auto mode = original;
  mode.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO | IEXTEN);
  mode.c_iflag &= ~static_cast<tcflag_t>(ICRNL | INLCR);
  mode.c_cc[VMIN] = 1;
  mode.c_cc[VTIME] = 0;
  set_mode(mode, "\x1b[?2004h");
}

int RawTerminal::continued() {
  return continuations;
}

}  // namespace foregone::chat
