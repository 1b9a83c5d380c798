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
#include "host/base/console.hpp"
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
};

unsigned char break_line(EditLine* line, unsigned /*key*/) {
  el_insertstr(line, "\n");
  return CC_REFRESH;
}

}  // namespace

Editor::Editor(std::vector<std::string> completions) : completions_(std::move(completions)) {
  // libedit goes by the locale, and all our text is UTF-8 whatever LANG says.
  if (std::setlocale(LC_CTYPE, "C.UTF-8") == nullptr) (void)std::setlocale(LC_CTYPE, "");
  history_ = history_init();
  line_ = el_init("foregone", stdin, stdout, stderr);
  if (history_ == nullptr || line_ == nullptr) throw Error("cannot set up line editing");
  HistEvent event{};
  history(history_, &event, H_SETSIZE, kMostHistory);
  history(history_, &event, H_SETUNIQUE, 1);
  el_set(line_, EL_CLIENTDATA, this);
  el_set(line_, EL_HIST, history, history_);
  el_wset(line_, EL_GETCFN, next_character);
  el_set(line_, EL_PROMPT_ESC, +[](EditLine* line) { return of(line).prompt_.data(); }, '\1');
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
  for (const auto& [keys, action] : kBindings) el_set(line_, EL_BIND, keys, action, nullptr);
}

Editor& Editor::of(EditLine* line) {
  void* editor = nullptr;
  el_get(line, EL_CLIENTDATA, &editor);
  return *static_cast<Editor*>(editor);
}

int Editor::next_character(EditLine* line, wchar_t* into) {
  auto& keyboard = of(line).keyboard_;
  auto event = keyboard.wait();
  for (; event == Keyboard::Wait::continued; event = keyboard.wait()) el_set(line, EL_REFRESH);
  const auto character = event == Keyboard::Wait::input ? keyboard.character() : std::nullopt;
  *into = character.value_or(L'\0');
  return character ? 1 : 0;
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
  prompt_ =
      console::has_colour(STDOUT_FILENO) ? fmt::format("\1\x1b[1;36m\1{}\1\x1b[0m\1 ", prompt) : prompt + ' ';
  std::optional<std::string> text;
  co_await on_thread([&] {
    int length = 0;
    const char* typed = el_gets(line_, &length);
    RawTerminal::reassert();
    const std::string_view line = typed != nullptr ? typed : "";
    if (line.ends_with('\n')) {
      text = pastes_.expand(line.substr(0, line.size() - 1));
    } else {
      draw("\n");
    }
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
