// Server-sent events, written and read.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace foregone::http {

inline constexpr const char* kEventStream = "text/event-stream";

/// Readers pass over it, but it shows that the stream is alive.
inline constexpr const char* kSseComment = ":\n\n";

/// The bytes of one event. With no `id`, the reader's last id stands.
std::string sse_event(std::string_view data, std::string_view id = "");

struct SseEvent {
  std::string name;  ///< Empty if the event has none.
  std::string data;

  bool operator==(const SseEvent&) const = default;
};

/// Reads server-sent events from bytes that arrive in pieces of any size.
class SseParser {
 public:
  static constexpr std::size_t kMaxEventBytes = std::size_t{32} << 20U;

  /// The events that `bytes` complete. Throws `Error` once one is over `kMaxEventBytes`.
  std::vector<SseEvent> feed(std::string_view bytes);
  /// At the end of the stream: a last event that lacks its blank line. It may have been cut.
  std::optional<SseEvent> finish();

  /// For reconnecting: the `id` as of the last complete event, and the last `retry`, in milliseconds.
  [[nodiscard]] const std::string& last_id() const { return last_id_; }
  [[nodiscard]] std::optional<unsigned> retry() const { return retry_; }

 private:
  std::optional<SseEvent> take_line(std::string_view line);

  std::string line_;
  SseEvent event_;
  std::string id_;
  std::string last_id_;
  std::optional<unsigned> retry_;
  bool first_line_ = true;
  bool after_cr_ = false;
};

}  // namespace foregone::http
