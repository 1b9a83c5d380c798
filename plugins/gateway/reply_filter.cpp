#include "reply_filter.hpp"

#include "completion.hpp"
#include "host/base/text.hpp"
#include "host/http/sse.hpp"
#include "host/model/models.hpp"
#include "host/services/reuse_proxy.hpp"
#include "message.hpp"

namespace foregone::gateway {
namespace {

using Stage = ReplyAssembly::Stage;
constexpr auto kTag = ReuseProxy::kTagOpening;
constexpr std::size_t kMostHeldBytes = std::size_t{64} << 20U;

/// A chunk or a completion, down to its first choice's delta or message.
struct Chunk {
  explicit Chunk(std::string_view source)
      : whole(source),
        choice(whole.list("choices").empty() ? "" : whole.list("choices").front()),
        key(choice.raw("message").empty() || !choice.object("delta").members().empty() ? "delta" : "message"),
        words(choice.object(key)) {}

  [[nodiscard]] std::string with_words(std::string_view json) const {
    if (words.source().empty()) return std::string(whole.source());
    return with_json_member(whole.source(), "choices",
                            '[' + with_json_member(choice.source(), key, json) + ']');
  }

  [[nodiscard]] std::string with_text(std::string_view text) const {
    return with_words(with_json_member(words.source(), "content", json_quoted(text)));
  }

  /// Without text and calls, and without the whole message that some servers add to their last delta.
  [[nodiscard]] std::string emptied() const {
    const auto rest = with_json_member(with_json_member(words.source(), "content", std::nullopt),
                                       "tool_calls", std::nullopt);
    if (choice.source().empty()) return std::string(whole.source());
    const auto plain =
        with_json_member(with_json_member(choice.source(), "message", std::nullopt), "delta", rest);
    return with_json_member(whole.source(), "choices", '[' + plain + ']');
  }

  /// Another event of the same reply, which says only `delta`.
  [[nodiscard]] std::string sibling(JsonObjectText& delta) const {
    JsonObjectText out;
    for (const auto* name : {"id", "object", "created", "model"}) {
      if (!whole.raw(name).empty()) out.raw(name, whole.raw(name));
    }
    if (!words.raw("role").empty()) delta.raw("role", words.raw("role"));
    return http::sse_event(
        out.raw("choices", fmt::format(R"([{{"index":0,"delta":{},"finish_reason":null}}])", delta.finish()))
            .finish());
  }

  Fields whole;
  Fields choice;
  std::string_view key;
  Fields words;
};

/// Where a tag opens in `text`, or may turn out to; else its end.
std::size_t start_of_tag(std::string_view text, std::size_t from) {
  auto at = text.find('<', from);
  while (at != std::string_view::npos && !kTag.starts_with(text.substr(at, kTag.size())))
    at = text.find('<', at + 1);
  return std::min(at, text.size());
}

}  // namespace

std::string ReplyFilter::take(std::string_view data) {
  if (stage() == Stage::closed) return "";
  has_calls_ = has_calls_ || (data.contains(R"("tool_calls")") &&
                              (!is_json_object(data) || !Chunk(data).words.list("tool_calls").empty()));
  try {
    assembly_.take(data);
  } catch (const ProviderError&) {
    // With no bank at stake, it is for the client to judge a finish such as `content_filter`.
    if (has_calls_ || has_tag_) throw;
  }
  if (stage() == Stage::closed) return "";
  held_.emplace_back(data);
  held_bytes_ += data.size();
  if (held_bytes_ > kMostHeldBytes)
    throw ProviderError(ProviderError::Kind::refused,
                        fmt::format("the reply is over {} MiB", kMostHeldBytes >> 20U));
  if (has_calls_ || has_tag_ || stage() != Stage::streaming) return "";

  const std::string_view text = assembly_.so_far().text;
  const auto safe = start_of_tag(text, shown_);
  has_tag_ = text.substr(safe).starts_with(kTag);
  return safe == text.size() ? release() : release_text(safe);
}

std::string ReplyFilter::release() {
  std::string out;
  for (const auto& data : std::exchange(held_, {})) out += http::sse_event(data);
  held_bytes_ = 0;
  shown_ = assembly_.so_far().text.size();
  return out;
}

/// Sends the text up to `end` ahead of the events that it came in. The newest of those keeps the rest.
std::string ReplyFilter::release_text(std::size_t end) {
  if (end == shown_) return "";
  const std::string_view text = assembly_.so_far().text;
  JsonObjectText delta;
  auto out = Chunk(held_.front()).sibling(delta.text("content", text.substr(shown_, end - shown_)));
  for (auto& data : held_) data = Chunk(data).with_text(&data == &held_.back() ? text.substr(end) : "");
  shown_ = end;
  return out;
}

std::string ReplyFilter::finish(const Disguise& disguise) {
  if (!has_calls_ && stage() != Stage::streaming) return release();
  auto message = ChatAssembly(assembly_).finish();
  if (!disguise(message)) return release();

  const std::vector<Chunk> chunks(held_.begin(), held_.end());
  std::vector<std::string_view> fragments;
  for (const auto& chunk : chunks)
    std::ranges::copy(chunk.words.list("tool_calls"), std::back_inserter(fragments));
  JsonObjectText delta;
  auto out = chunks.front().sibling(delta.text("content", message.text.substr(shown_)));
  out += chunks.front().sibling(delta.raw("tool_calls", calls_json(message.calls, true, fragments)));
  std::string last;
  for (const auto& chunk : chunks) {
    // Emptied, the many pieces of a long call are all alike.
    if (auto rest = chunk.emptied(); rest != last) out += http::sse_event(last = std::move(rest));
  }
  return out;
}

std::string filter_completion(std::string body, const Disguise& disguise) {
  if (!is_json_object(body)) return body;
  const Chunk chunk(body);
  const auto sent = chunk.words.list("tool_calls");
  if (sent.empty()) return body;
  ChatAssembly assembly;
  assembly.take(body);
  auto message = assembly.finish();
  if (!disguise(message)) return body;
  return chunk.with_words(
      with_json_member(with_json_member(chunk.words.source(), "content", json_quoted(message.text)),
                       "tool_calls", calls_json(message.calls, false, sent)));
}

}  // namespace foregone::gateway
