#include "keyboard.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <cerrno>
#include <cwchar>
#include <utility>

#include "host/base/text.hpp"
#include "terminal.hpp"

namespace foregone::chat {
namespace {

constexpr int kForEver = -1;
constexpr int kWithinSequence = 100;  ///< Most milliseconds between the bytes of one key.
constexpr std::string_view kEscape = "\x1b";
constexpr auto kIncomplete = static_cast<std::size_t>(-2);

}  // namespace

Keyboard::Wait Keyboard::fill(int milliseconds) {
  std::array<pollfd, 3> sources{
      {{stop_, POLLIN}, {RawTerminal::continued(), POLLIN}, {STDIN_FILENO, POLLIN}}};
  int ready = 0;
  do {
    ready = ::poll(sources.data(), sources.size(), milliseconds);
  } while (ready < 0 && errno == EINTR);
  if (ready == 0) return Wait::quiet;
  if (ready < 0 || sources[0].revents != 0) return Wait::ended;
  if (eventfd_t count = 0; ::eventfd_read(RawTerminal::continued(), &count) == 0) return Wait::continued;
  std::array<char, 4096> chunk{};
  const auto got = ::read(STDIN_FILENO, chunk.data(), chunk.size());
  if (got <= 0) return Wait::ended;
  pending_.append(chunk.data(), got);
  return Wait::input;
}

Keyboard::Wait Keyboard::wait() {
  while (true) {
    // By itself Esc means nothing at a prompt, and libedit would take the next key for part of it.
    if (pending_ == kEscape && fill(kWithinSequence) == Wait::quiet) pending_.clear();
    if (!pending_.empty()) return Wait::input;
    if (const auto event = fill(kForEver); event != Wait::input) return event;
  }
}

bool Keyboard::take_escape() {
  const auto before = pending_.size();
  if (fill(0) != Wait::input || pending_.substr(before) != kEscape) return false;
  pending_.pop_back();
  return true;
}

std::optional<wchar_t> Keyboard::character() {
  while (true) {
    wchar_t code = 0;
    std::mbstate_t state{};
    const auto length = std::mbrtowc(&code, pending_.data(), pending_.size(), &state);
    if (length != kIncomplete) {
      const bool valid = length < kIncomplete;
      pending_.erase(0, valid && length > 0 ? length : 1);
      return valid ? code : L'\uFFFD';
    }
    if (fill(kForEver) == Wait::ended) return std::nullopt;
  }
}

std::string Keyboard::read_until(std::string_view mark) {
  auto end = pending_.find(mark);
  while (end == std::string::npos) {
    const auto searched = pending_.size() - std::min(pending_.size(), mark.size());
    if (fill(kForEver) == Wait::ended) return std::exchange(pending_, "");
    end = pending_.find(mark, searched);
  }
  auto text = pending_.substr(0, end);
  pending_.erase(0, end + mark.size());
  return text;
}

std::string Keyboard::drain(std::chrono::milliseconds pause) {
  for (auto got = Wait::input; got == Wait::input || got == Wait::continued;)
    got = fill(static_cast<int>(pause.count()));
  return std::exchange(pending_, "");
}

std::string Keyboard::preview() const {
  constexpr std::size_t kBytes = 1000;
  const auto start = utf8_prefix(pending_, pending_.size() - std::min(pending_.size(), kBytes)).size();
  std::string text;
  for (const char byte : std::string_view(pending_).substr(start)) {
    if (byte == '\x7f' || byte == '\b') {
      if (!text.empty()) text.resize(utf8_prefix(text, text.size() - 1).size());
    } else if (byte == '\r' || byte == '\n') {
      text += " ↵ ";
    } else {
      text += byte;
    }
  }
  return printable(text);
}

void Keyboard::drop_lines() {
  if (pending_.find_first_of("\r\n") != std::string::npos) pending_.clear();
}

}  // namespace foregone::chat
