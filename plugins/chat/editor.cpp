#include "editor.hpp"

#include <histedit.h>
#include <sys/eventfd.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <clocale>
#include <cstdio>
#include <thread>
#include <utility>

#include "history.hpp"
#include "host/base/file.hpp"
#include "host/base/registration.hpp"

namespace foregone::chat {
namespace {

constexpr std::chrono::milliseconds kPauseInTyping{400};

struct Binding {
  const char* keys;
  const char* action;
};

constexpr std::array kBindings{
    Binding{"\\e[200~", "paste"},
    Binding{"^L", "clear"},
    Binding{"^I", "complete"},
    Binding{"\\e\\r", "break-line"},
    Binding{"\\e\\n", "break-line"},
    Binding{"^R", "em-inc-search-prev"},
    Binding{"^W", "ed-delete-prev-word"},
    Binding{"\\e[1;5C", "em-next-word"},
    Binding{"\\e[1;5D", "ed-prev-word"},
    Binding{"\\e[1;3C", "em-next-word"},
    Binding{"\\e[1;3D", "ed-prev-word"},
    Binding{"\\e[1~", "ed-move-to-beg"},
    Binding{"\\e[4~", "ed-move-to-end"},
    Binding{"\\e[3~", "ed-delete-next-char"},
    Binding{"\\ex", "ed-unassigned"},
    Binding{"\\e[A", "up"},
    Binding{"\\eOA", "up"},
    Binding{"\\e[B", "down"},
    Binding{"\\eOB", "down"},
    Binding{"\\e^P", "ed-prev-line"},
    Binding{"\\e^N", "ed-next-line"},
};

unsigned char break_line(EditLine* line, unsigned /*key*/) {
  el_insertstr(line, "\n");
  return CC_REFRESH;
}

// The arrows move within a prompt of several lines, and from its edge through the history.
unsigned char up(EditLine* line, unsigned /*key*/) {
  const auto* state = el_wline(line);
  el_push(line, std::wstring_view(state->buffer, state->cursor).contains(L'\n') ? "\x1b\x10" : "\x10");
  return CC_NORM;
}

unsigned char down(EditLine* line, unsigned /*key*/) {
  const auto* state = el_wline(line);
  el_push(line, std::wstring_view(state->cursor, state->lastchar).contains(L'\n') ? "\x1b\x0e" : "\x0e");
  return CC_NORM;
}

}  // namespace

Editor::Editor(std::vector<std::string> completions) : completions_(std::move(completions)) {
  // libedit goes by the locale, and all our text is UTF-8 whatever LANG says.
  if (std::setlocale(LC_CTYPE, "C.UTF-8") == nullptr) (void)std::setlocale(LC_CTYPE, "");
  history_ = history_init();
  if (can_redraw()) muted_.reset(std::fopen("/dev/null", "we"));
  line_ = el_init_fd("foregone", stdin, muted_ ? muted_.get() : stdout, stderr, STDIN_FILENO, STDOUT_FILENO,
                     STDERR_FILENO);
  if (history_ == nullptr || line_ == nullptr) throw Error("cannot set up line editing");
  HistEvent event{};
  history(history_, &event, H_SETSIZE, kMostHistory);
  history(history_, &event, H_SETUNIQUE, 1);
  el_set(line_, EL_CLIENTDATA, this);
  el_set(line_, EL_HIST, history, history_);
  el_wset(line_, EL_GETCFN, next_character);
  el_set(line_, EL_PROMPT, +[](EditLine* line) { return of(line).prompt_.data(); });
  // libedit switches between a mode for editing and one for all else. Neither may alter what is typed ahead.
  for (const char* mode : {"-d", "-x"})
    el_set(line_, EL_SETTY, mode, "-echo", "-icanon", "-icrnl", "-inlcr", nullptr);
  bind_keys();
  RawTerminal::reassert();
}

Editor::~Editor() {
  el_end(line_);
  history_end(history_);
}

void Editor::bind_keys() {
  el_set(line_, EL_EDITOR, "emacs");
  el_wset(line_, EL_ADDFN, L"paste", L"Take a bracketed paste", paste);
  el_wset(line_, EL_ADDFN, L"complete", L"Complete a command", complete);
  el_wset(line_, EL_ADDFN, L"break-line", L"Start a new line", break_line);
  el_wset(line_, EL_ADDFN, L"clear", L"Clear the screen", clear_screen);
  el_wset(line_, EL_ADDFN, L"up", L"Go up a line, or back in the history", up);
  el_wset(line_, EL_ADDFN, L"down", L"Go down a line, or on in the history", down);
  for (const auto& [keys, action] : kBindings) el_set(line_, EL_BIND, keys, action, nullptr);
}

Editor& Editor::of(EditLine* line) {
  void* editor = nullptr;
  el_get(line, EL_CLIENTDATA, &editor);
  return *static_cast<Editor*>(editor);
}

void Editor::show_line() {
  const auto* state = el_wline(line_);
  const std::wstring_view text(state->buffer, state->lastchar);
  if (muted_) draw(picture_.show(text, state->cursor - state->buffer, columns()));
}

void Editor::end_line(bool entered) {
  if (!muted_) return draw(entered ? "" : "\n");
  if (entered) {
    const auto* state = el_wline(line_);
    const std::wstring_view text(state->buffer, state->lastchar - 1);
    draw(picture_.show(text, text.size(), columns()));
  }
  draw(picture_.leave(columns()));
}

int Editor::next_character(EditLine* line, wchar_t* into) {
  auto& editor = of(line);
  auto& keyboard = editor.keyboard_;
  auto event = Keyboard::Wait::continued;
  while (event == Keyboard::Wait::continued) {
    if (!keyboard.has_backlog()) editor.show_line();
    event = keyboard.wait();
    if (event == Keyboard::Wait::continued) editor.picture_.forget();
  }
  const auto character = event == Keyboard::Wait::input ? keyboard.character() : std::nullopt;
  *into = character.value_or(L'\0');
  return character ? 1 : 0;
}

unsigned char Editor::clear_screen(EditLine* line, unsigned /*key*/) {
  if (can_redraw()) draw("\x1b[H\x1b[2J");
  of(line).picture_.forget();
  return CC_NORM;
}

unsigned char Editor::paste(EditLine* line, unsigned /*key*/) {
  auto& editor = of(line);
  el_insertstr(line, editor.pastes_.admit(editor.keyboard_.read_until("\x1b[201~")).c_str());
  return CC_REFRESH;
}

unsigned char Editor::complete(EditLine* line, unsigned /*key*/) {
  const auto* state = el_line(line);
  const std::string typed(state->buffer, state->cursor);
  const auto& all = of(line).completions_;
  const auto found = std::ranges::find_if(all, [&](const auto& one) { return one.starts_with(typed); });
  if (typed.empty() || found == all.end()) return CC_ERROR;
  el_insertstr(line, found->substr(typed.size()).c_str());
  return CC_REFRESH;
}

Task<> Editor::on_thread(std::function<void()> work) {
  const Fd stop(::eventfd(0, EFD_CLOEXEC));
  const Fd done(::eventfd(0, EFD_CLOEXEC));
  if (!stop || !done) throw Error("cannot read from the terminal: {}", errno_text());
  keyboard_.stop_at(stop.get());
  reading_ = true;
  const Registration after_joining([this] {
    keyboard_.stop_at(-1);
    reading_ = false;
  });
  const std::jthread thread([&] {
    work();
    ::eventfd_write(done.get(), 1);
  });
  const Registration before_joining([&] { ::eventfd_write(stop.get(), 1); });
  co_await wait_readable(done.get());
}

Task<std::optional<std::string>> Editor::read(std::string prompt) {
  prompt_ = prompt + ' ';
  picture_ = {styled(Style::cyan, prompt) + ' ', prompt_.size()};
  std::optional<std::string> text;
  co_await on_thread([&] {
    int length = 0;
    const char* typed = el_gets(line_, &length);
    RawTerminal::reassert();
    const std::string_view line = typed != nullptr ? typed : "";
    if (line.ends_with('\n')) text = pastes_.expand(line.substr(0, line.size() - 1));
    end_line(text.has_value());
  });
  co_return text;
}

Task<> Editor::hold_typed() {
  co_await on_thread([this] { held_ += keyboard_.drain(kPauseInTyping); });
}

void Editor::release_typed() {
  keyboard_.put_back(std::exchange(held_, ""));
}

void Editor::add_history(const std::string& text) {
  HistEvent event{};
  history(history_, &event, H_ENTER, text.c_str());
}

}  // namespace foregone::chat
