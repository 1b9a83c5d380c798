#include "host/model/reply_assembly.hpp"

#include <re2/re2.h>
#include <algorithm>
#include <set>

#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/model/call_id.hpp"
#include "host/model/complaint.hpp"
#include "host/model/request_body.hpp"

namespace foregone {
namespace {

using Kind = ProviderError::Kind;
constexpr std::size_t kLongestCallId = 40;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

ProviderError cut_off() {
  return {Kind::transient, "the reply was cut off"};
}

bool reports_error(const json::object& event) {
  return !text_at(object_at(event, "error"), "message").empty() || !text_at(event, "error").empty() ||
         integer_at(object_at(event, "error"), "code").value_or(0) != 0 ||
         text_at(event, "type") == "error" || text_at(event, "object") == "error";
}

}  // namespace

bool ReplyAssembly::take(std::string_view data) {
  data = trim(data);
  if (stage_ == Stage::closed) return false;
  if (data == "[DONE]") {
    if (stage_ == Stage::streaming && !is_ended_by_done()) throw cut_off();
    stage_ = Stage::closed;
    return true;
  }
  // Some servers leave out the blank line between events.
  if (data.contains('\n') && !check_json(data)) {
    bool said = false;
    for (const auto line : lines_of(data)) said = take(line) || said;
    return said;
  }
  return data.starts_with('{') && take_object(valid_utf8(data));
}

bool ReplyAssembly::take_object(std::string source) {
  auto event = parse_json_object(source);
  if (!event) {
    join_surrogates(source);
    event = parse_json_object(source);
  }
  // To skip it could drop a piece of a call's arguments and still leave valid JSON.
  if (!event) throw ProviderError(Kind::transient, "an event in the stream is " + event.error());
  if (reports_error(*event)) throw read_complaint(200, source);
  return absorb(*event, source);
}

/// A server that cuts text in UTF-16 units can end one event with half of a character.
void ReplyAssembly::join_surrogates(std::string& source) {
  static const RE2 opening_low(R"re("(\\u[dD][c-fC-F]))re");
  static const RE2 closing_high(R"re((\\u[dD][89abAB][[:xdigit:]]{2})")re");
  if (!high_surrogate_.empty() && RE2::Replace(&source, opening_low, "\"\\" + high_surrogate_ + "\\1")) {
    high_surrogate_.clear();
  }
  if (high_surrogate_.empty() && RE2::PartialMatch(source, closing_high, &high_surrogate_)) {
    RE2::Replace(&source, closing_high, "\"");
  }
}

void ReplyAssembly::stop(std::string_view reason) {
  const auto word = ascii_lower(reason);
  if (is_one_of(word, {"content_filter", "refusal", "safety", "sensitive"})) {
    throw ProviderError(Kind::refused,
                        fmt::format("the model declined ({}): put the request another way", word));
  }
  if (is_one_of(word, {"error", "network_error", "abort", "insufficient_system_resource"})) {
    throw ProviderError(Kind::transient, fmt::format("the reply was broken off ({})", word));
  }
  if (word == "model_context_window_exceeded") {
    throw ProviderError(Kind::overflow, "the reply does not fit the context window");
  }
  reply_.cut_short =
      reply_.cut_short || is_one_of(word, {"length", "max_tokens", "max_output_tokens", "model_length"});
  stage_ = std::max(stage_, Stage::finished);
}

std::int64_t ReplyAssembly::tokens_at(const json::object& usage, std::string_view key) {
  constexpr std::int64_t kMostTokens = 1'000'000'000;
  const auto count = integer_at(usage, key).value_or(0);
  return count >= 0 && count <= kMostTokens ? count : 0;
}

AssistantMessage ReplyAssembly::finish(const std::function<bool(std::string_view)>& is_taken) {
  if (stage_ == Stage::streaming) throw cut_off();
  settle();
  if (trim(reply_.text).empty() && reply_.calls.empty() && !reply_.cut_short) {
    throw ProviderError(Kind::transient, "the reply was empty");
  }
  std::set<std::string> ids;
  for (auto& call : reply_.calls) {
    const bool usable = call.id.size() <= kLongestCallId && call.id == wire_name(call.id);
    if (!usable || !ids.insert(call.id).second || (is_taken && is_taken(call.id))) {
      call.id = new_call_id();
    }
    const bool may_be_cut = reply_.cut_short && &call == &reply_.calls.back();
    if (!may_be_cut && is_one_of(trim(call.arguments), {"", "null"})) call.arguments = "{}";
  }
  return std::move(reply_);
}

}  // namespace foregone
