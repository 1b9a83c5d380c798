#include "host/model/chat_assembly.hpp"

#include <algorithm>
#include <ranges>

#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/model/models.hpp"

namespace foregone {
namespace {

constexpr std::size_t kMaxCalls = 1024;

bool is_complete(const ToolCall& call) {
  return trim(call.arguments).ends_with('}') && is_json_object(call.arguments);
}

bool may_begin_another(const ToolCall& call, const ToolCall& piece) {
  const bool other_name = !piece.name.empty() && !call.name.empty() && piece.name != call.name;
  return (other_name || trim(piece.arguments).starts_with('{')) && is_complete(call);
}

void extend(ToolCall& call, ToolCall piece) {
  if (call.id.empty()) call.id = std::move(piece.id);
  if (call.opaque.empty()) call.opaque = std::move(piece.opaque);
  call.name = piece.name.starts_with(call.name) ? std::move(piece.name) : call.name + piece.name;
  call.arguments += piece.arguments;
}

bool same_arguments(const ToolCall& one, const ToolCall& other) {
  if (one.arguments == other.arguments) return true;
  const auto parsed = parse_json(one.arguments);
  return parsed && parsed == parse_json(other.arguments);
}

/// The source text of the arguments of a chunk's call, for servers that send an object in place of a string.
std::string arguments_source(std::string_view chunk, std::string_view delta_key, std::size_t position) {
  const auto delta = raw_member(json_elements(raw_member(chunk, "choices")).front(), delta_key);
  const auto call = json_elements(raw_member(delta, "tool_calls")).at(position);
  return std::string(raw_member(raw_member(call, "function"), "arguments"));
}

/// The text in a string, or in a list of parts.
std::string text_in(const json::object& object, std::string_view key) {
  std::string text(text_at(object, key));
  for (const auto& part : array_at(object, key)) {
    if (part.is_object()) text += text_at(part.get_object(), "text");
  }
  return text;
}

}  // namespace

bool ChatAssembly::absorb(const json::object& event, std::string_view source) {
  bool said =
      absorb_usage(object_at(event, "usage")) || absorb_usage(object_at(object_at(event, "x_groq"), "usage"));
  const auto& choices = array_at(event, "choices");
  if (choices.empty() || !choices.front().is_object()) return said;
  const auto& choice = choices.front().get_object();
  said = absorb_usage(object_at(choice, "usage")) || said;

  // A `message` after deltas repeats them.
  const bool whole = object_at(choice, "delta").empty() && !object_at(choice, "message").empty() &&
                     reply_.text.empty() && drafts_.empty();
  const auto* const key = whole ? "message" : "delta";
  said = absorb_words(object_at(choice, key)) || said;
  const auto& calls = array_at(object_at(choice, key), "tool_calls");
  for (std::size_t at = 0; at < calls.size(); ++at) {
    if (!calls[at].is_object()) continue;
    const auto& fields = calls[at].get_object();
    const auto& function = object_at(fields, "function");
    ToolCall call{std::string(text_at(fields, "id")), std::string(text_at(function, "name")),
                  std::string(text_at(function, "arguments"))};
    if (!object_at(function, "arguments").empty()) call.arguments = arguments_source(source, key, at);
    if (const auto& extra = object_at(fields, "extra_content"); !extra.empty())
      call.opaque = json_text(extra);
    absorb_call({whole ? static_cast<std::int64_t>(at) : integer_at(fields, "index"), std::move(call)});
  }
  const auto reason = text_at(choice, "finish_reason");
  if (whole || !reason.empty()) stop(reason);
  return said || !calls.empty() || !reason.empty();
}

bool ChatAssembly::absorb_usage(const json::object& usage) {
  Usage seen{.input = tokens_at(usage, "prompt_tokens")};
  seen.cached = std::max({tokens_at(object_at(usage, "prompt_tokens_details"), "cached_tokens"),
                          tokens_at(usage, "prompt_cache_hit_tokens"), tokens_at(usage, "cached_tokens")});
  // Gemini counts its thinking only in the total.
  seen.output =
      std::max(tokens_at(usage, "completion_tokens"), tokens_at(usage, "total_tokens") - seen.input);
  return seen != Usage{} && std::exchange(reply_.usage, seen) != seen;
}

bool ChatAssembly::absorb_words(const json::object& delta) {
  const auto before = reply_.text.size() + reply_.reasoning.size();
  reply_.text.append(text_in(delta, "content")).append(text_at(delta, "refusal"));
  for (const auto& part : array_at(delta, "content")) {
    if (part.is_object()) reply_.reasoning += text_in(part.get_object(), "thinking");
  }
  // Servers that fill both fields put the same words in each.
  if (const auto words = text_at(delta, "reasoning_content"); !words.empty()) {
    reply_.reasoning += words;
  } else if (!text_at(delta, "reasoning").empty()) {
    reply_.reasoning += text_at(delta, "reasoning");
    short_reasoning_field_ = true;
  }
  const auto& details = array_at(delta, "reasoning_details");
  for (const auto& detail : details) {
    if (detail.is_object()) absorb_detail(detail.get_object());
  }
  return !details.empty() || reply_.text.size() + reply_.reasoning.size() > before;
}

/// OpenRouter streams a block of reasoning in pieces, and wants it back as one, with its signature.
void ChatAssembly::absorb_detail(const json::object& detail) {
  auto* last = reasoning_details_.empty() ? nullptr : &reasoning_details_.back().get_object();
  if (last == nullptr || detail.contains("data") || text_at(*last, "type") != text_at(detail, "type") ||
      integer_at(*last, "index") != integer_at(detail, "index")) {
    reasoning_details_.push_back(detail);
    return;
  }
  for (const auto& [key, value] : detail) {
    auto& kept = (*last)[key];
    if ((key == "text" || key == "summary") && kept.is_string()) {
      kept.get_string().append(text_at(detail, key));
    } else if (!value.is_null() && value != "") {
      kept = value;
    }
  }
}

/// The draft that a fragment goes on with; null if it opens one. Ids are trusted above indexes.
ChatAssembly::Fragment* ChatAssembly::draft_for(const Fragment& fragment) {
  const auto newest = [&](const auto& fits) -> Fragment* {
    const auto found = std::find_if(drafts_.rbegin(), drafts_.rend(), fits);
    return found != drafts_.rend() ? &*found : nullptr;
  };
  const auto& piece = fragment.call;
  const auto same_id = [&](const Fragment& draft) { return draft.call.id == piece.id; };
  const auto same_index = [&](const Fragment& draft) {
    return !fragment.index || draft.index == fragment.index;
  };
  auto* const in_place = newest(same_index);
  if (piece.id.empty()) {
    if (!piece.name.empty() || (in_place != nullptr && !is_complete(in_place->call))) return in_place;
    // The arguments may come under another index than their call's head.
    const bool last_is_open =
        !drafts_.empty() && !piece.arguments.empty() && !is_complete(drafts_.back().call);
    return last_is_open && (in_place == nullptr || !trim(piece.arguments).empty()) ? &drafts_.back()
                                                                                   : in_place;
  }
  if (auto* both = newest([&](const Fragment& draft) { return same_id(draft) && same_index(draft); }))
    return both;
  if (auto* known = newest(same_id); known != nullptr && piece.name.empty()) return known;
  // An id may come late, or be new in each fragment.
  const bool goes_on = in_place != nullptr && (piece.name.empty() || in_place->call.name.empty());
  return goes_on && !is_complete(in_place->call) ? in_place : nullptr;
}

void ChatAssembly::absorb_call(Fragment fragment) {
  auto& piece = fragment.call;
  if (auto* const draft = draft_for(fragment)) {
    auto& call = draft->call;
    if (!may_begin_another(call, piece)) {
      draft->named_again = !piece.name.empty() && piece.arguments.empty() && !call.arguments.empty();
      return extend(call, std::move(piece));
    }
    // Some servers open a call with `{}`, and then stream its real arguments.
    if (call.arguments == "{}" && (piece.name.empty() || piece.name == call.name)) {
      call.arguments = std::move(piece.arguments);
      return;
    }
    // A second object under no name is the model's slip, and must not be mended into a call.
    if (piece.name.empty() && !draft->named_again && !same_arguments(call, piece)) {
      return extend(call, std::move(piece));
    }
    if (piece.id.empty()) piece.id = call.id;
    if (piece.name.empty()) piece.name = call.name;
  }
  if (drafts_.size() == kMaxCalls) {
    throw ProviderError(ProviderError::Kind::refused, fmt::format("the reply has over {} calls", kMaxCalls));
  }
  drafts_.push_back(std::move(fragment));
}

void ChatAssembly::settle() {
  for (const auto& draft : drafts_) {
    const auto& call = draft.call;
    const auto is_resent = [&](const Fragment& earlier) {
      return earlier.call.id == call.id && (!call.id.empty() || earlier.index == draft.index) &&
             earlier.call.name == call.name && same_arguments(earlier.call, call);
    };
    if (call.name.empty() && call.arguments.empty()) continue;
    if (std::none_of(std::as_const(drafts_).data(), &draft, is_resent)) reply_.calls.push_back(call);
  }
  json::object opaque;
  if (short_reasoning_field_) opaque["reasoning_field"] = "reasoning";
  if (!reasoning_details_.empty()) opaque["reasoning_details"] = std::move(reasoning_details_);
  if (!opaque.empty()) reply_.opaque = json_text(opaque);
}

}  // namespace foregone
