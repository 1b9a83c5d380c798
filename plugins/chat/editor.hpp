#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/async.hpp"
#include "keyboard.hpp"
#include "line_picture.hpp"
#include "pastes.hpp"
#include "terminal.hpp"

struct editline;
struct history;

namespace foregone::chat {

/// Line editing with libedit, which blocks and so runs on a thread while a line is read.
class Editor {
 public:
  /// Tab completes a line to one of `completions`.
  explicit Editor(std::vector<std::string> completions);
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;
  ~Editor();

  /// Nothing after Ctrl-D, or once the terminal has gone. A cancellation abandons the line.
  Task<std::optional<std::string>> read(std::string prompt);
  /// Waits for a pause in the typing, and keeps all that was typed from `read` until `release_typed`.
  Task<> hold_typed();
  void release_typed();
  /// Whether Esc has just been pressed. Never while a line is being read.
  bool take_escape() { return !reading_ && keyboard_.take_escape(); }
  /// What has been typed for the next prompt, to be shown meanwhile.
  [[nodiscard]] std::string typed() const { return reading_ ? "" : keyboard_.preview(); }
  /// After an interrupt nothing may be sent by itself, but a line that is still being written stays.
  void drop_entered() { keyboard_.drop_lines(); }

  void add_history(const std::string& text);

 private:
  static Editor& of(::editline* line);
  static int next_character(::editline* line, wchar_t* into);
  static unsigned char paste(::editline* line, unsigned key);
  static unsigned char complete(::editline* line, unsigned key);
  static unsigned char clear_screen(::editline* line, unsigned key);
  void bind_keys();
  void show_line();
  void end_line(bool entered);
  Task<> on_thread(std::function<void()> work);

  RawTerminal terminal_;
  Keyboard keyboard_;
  Pastes pastes_;
  std::vector<std::string> completions_;
  std::string prompt_;
  std::string held_;
  LinePicture picture_;
  /// Where libedit's own drawing goes while `picture_` stands in for it. Null on a dumb terminal.
  std::unique_ptr<std::FILE, decltype(&std::fclose)> muted_{nullptr, std::fclose};
  bool reading_ = false;  ///< The thread has the keyboard.
  struct ::history* history_ = nullptr;
  ::editline* line_ = nullptr;
};

}  // namespace foregone::chat
