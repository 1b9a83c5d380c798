#include "host/http/sse.hpp"

#include <algorithm>
#include <utility>

#include "host/base/error.hpp"
#include "host/base/number.hpp"
#include "host/base/text.hpp"

namespace foregone::http {

std::string sse_event(std::string_view data, std::string_view id) {
  std::string out;
  if (!id.empty()) out.append("id: ").append(id).append("\n");
  for (const auto line : split(data, '\n')) out.append("data: ").append(line).append("\n");
  return out += '\n';
}

std::vector<SseEvent> SseParser::feed(std::string_view bytes) {
  std::vector<SseEvent> events;
  while (!bytes.empty()) {
    if (std::exchange(after_cr_, false) && bytes.front() == '\n') bytes.remove_prefix(1);
    const auto* const end = std::ranges::find_if(bytes, [](char c) { return c == '\n' || c == '\r'; });
    line_.append(bytes.begin(), end);
    if (line_.size() + event_.data.size() > kMaxEventBytes) {
      throw Error("an event in the stream is over {} MiB", kMaxEventBytes >> 20U);
    }
    if (end == bytes.end()) break;
    after_cr_ = *end == '\r';
    bytes = std::string_view(end + 1, bytes.end());
    if (auto event = take_line(line_)) events.push_back(std::move(*event));
    line_.clear();
  }
  return events;
}

std::optional<SseEvent> SseParser::finish() {
  if (!line_.empty()) take_line(std::exchange(line_, {}));
  return take_line("");
}

std::optional<SseEvent> SseParser::take_line(std::string_view line) {
  if (std::exchange(first_line_, false)) line = without_bom(line);
  if (line.empty()) {
    last_id_ = id_;
    auto event = std::exchange(event_, {});
    if (event.data.empty()) return std::nullopt;
    event.data.pop_back();
    return event;
  }
  const auto field = line.substr(0, line.find(':'));
  auto value = line.substr(std::min(field.size() + 1, line.size()));
  if (value.starts_with(' ')) value.remove_prefix(1);
  if (field == "data") {
    event_.data.append(value).push_back('\n');
  } else if (field == "event") {
    event_.name = value;
  } else if (field == "id" && !value.contains('\0')) {
    id_ = value;
  } else if (field == "retry") {
    if (const auto milliseconds = parse_number<unsigned>(value)) retry_ = milliseconds;
  }
  return std::nullopt;
}

}  // namespace foregone::http
