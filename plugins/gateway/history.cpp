#include "history.hpp"

#include <algorithm>

#include "concealment.hpp"
#include "host/base/hash.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"

namespace foregone::gateway {
namespace {

std::string_view mark_of(std::string_view session) {
  constexpr std::size_t kDigits = 6;
  return session.substr(session.size() - kDigits);
}

bool is_assistant(const Message& message) {
  return message.role == "assistant";
}

/// A stored call comes alone, with no text but its envelope. A model's words may only speak of one.
bool looks_like_step(const Message& message) {
  return mentions_envelope(message.raw("content")) && message.list("tool_calls").size() == 1 &&
         trim(message.words()).starts_with("<!--");
}

/// `result` with `text` as its words, and with `attachments`, JSON elements, after its own.
std::string with_folded(const Message& result, std::string_view text, std::string_view attachments) {
  std::string parts;
  for (const auto own : result.attachments()) add_element(parts, own);
  parts += attachments;
  return with_json_member(result.source(), "content",
                          parts.empty() ? json_quoted(text) : fmt::format("[{}{}]", text_part(text), parts));
}

}  // namespace

std::string name_bank(std::string_view session) {
  constexpr std::size_t kRandomLetters = 8;
  return fmt::format("{}{}", mark_of(session), random_id(kRandomLetters));
}

History::History(std::span<const Message> messages, const Occasion& occasion, const Means& means)
    : messages_(messages), occasion_(occasion), means_(means) {
  upstream.reserve(messages.size());
}

bool History::advance(std::size_t bytes) {
  const auto left = source_from(next_).size();
  while ((next_ = take(next_)) < messages_.size()) {
    if (left - source_from(next_).size() >= bytes) return true;
  }
  if (open_chain && open_chain_is_copy()) open_chain.reset();
  return false;
}

/// Takes one message, or the whole chain that it starts. Gives the position after that.
std::size_t History::take(std::size_t at) {
  if (is_assistant(messages_[at])) open_chain.reset();
  if (const auto length = take_remembered(at); length > 0) return at + length;
  auto root = open(at);
  if (!root || !Fields(root->payload).raw("step").empty()) {
    add_plain(messages_[at]);
    return at + 1;
  }
  last_root_ = messages_[at].raw("content");
  const auto first_added = upstream.size();
  const auto end = take_chain(at, std::move(*root));
  remember(at, end, first_added);
  return end;
}

/// A chain that was copied with the message before it still reads well, but must not run.
bool History::open_chain_is_copy() const {
  const auto is_root = [&](const Message& one) {
    return is_assistant(one) && one.raw("content") == last_root_;
  };
  return !open_bank.starts_with(mark_of(occasion_.session)) || std::ranges::count_if(messages_, is_root) > 1;
}

std::string_view History::source_from(std::size_t at) const {
  return {messages_[at].source().begin(), messages_.back().source().end()};
}

/// Gives how many messages it took.
std::size_t History::take_remembered(std::size_t at) {
  if (at == 0 || !means_.restores || !is_assistant(messages_[at])) return 0;
  const auto chain = means_.chains.find(messages_[at].source());
  if (!chain || chain->tools.lock() != occasion_.tools || !source_from(at - 1).starts_with(chain->source))
    return 0;
  upstream.insert(upstream.end(), chain->upstream.begin(), chain->upstream.end());
  return remembered_.emplace_back(chain)->length;
}

void History::remember(std::size_t at, std::size_t end, std::size_t first_added) {
  // The message at `end` and its results decided that the chain went no further.
  const auto rest = messages_.subspan(std::min(end + 1, messages_.size()));
  const auto later = std::ranges::find_if(rest, is_assistant);
  if (!means_.restores || later == rest.end()) return;
  const std::string_view source(source_from(at - 1).begin(), later->source().end());
  means_.chains.keep(
      messages_[at].source(),
      std::make_shared<const FoldedChain>(FoldedChain{
          occasion_.tools, std::string(source), end - at, {upstream.begin() + first_added, upstream.end()}}),
      2 * source.size());
}

std::optional<History::Opened> History::open(std::size_t at) const {
  if (at == 0 || at >= messages_.size()) return std::nullopt;
  const auto& source = messages_[at];
  if (!is_assistant(source) || !mentions_envelope(source.raw("content"))) return std::nullopt;
  AssistantMessage message{.text = source.words(), .calls = source.calls()};
  auto payload = means_.sealer.open(message, place_after(messages_[at - 1]));
  if (!payload) return std::nullopt;
  return Opened{std::move(message), std::move(*payload)};
}

/// The result of each call of the message at `at`; none unless exactly those follow it, in any order.
std::vector<const Message*> History::results_after(std::size_t at, const std::vector<ToolCall>& calls) const {
  std::vector<const Message*> results(calls.size());
  for (auto next = at + 1; next < messages_.size() && messages_[next].role == "tool"; ++next) {
    const auto call = std::ranges::find(calls, messages_[next].text("tool_call_id"), &ToolCall::id);
    if (call == calls.end() || std::exchange(results[call - calls.begin()], &messages_[next]) != nullptr)
      return {};
  }
  return std::ranges::count(results, nullptr) == 0 ? results : std::vector<const Message*>();
}

ToolResult History::read_result(const ToolCall& call, const Message& result) const {
  return result.attachments().empty() ? occasion_.tools->result_of(call, result.words())
                                      : unknown_result(call, result.words());
}

/// Gives the position after the chain's last result.
std::size_t History::take_chain(std::size_t at, Opened root) {
  const Fields payload(root.payload);
  if (!means_.restores) add_root(messages_[at], root.message);
  reveal(root.message, payload);
  if (means_.restores) add_root(messages_[at], root.message);
  const auto results = results_after(at, root.message.calls);
  if (results.empty()) return at + 1;

  auto chain = std::make_unique<Stretch>(occasion_);
  open_bank = payload.text("bank");
  const auto& calls = chain->append_root(std::move(root.message), open_bank).calls;
  for (std::size_t call = 0; call < calls.size(); ++call)
    chain->append(read_result(calls[call], *results[call]));
  std::string attachments;
  const auto end = take_steps(at + 1 + results.size(), *chain, open_bank, attachments);
  conclude(*chain, end);

  const auto& folded = std::get<WireResults>(chain->conversation().messages()[1]).results;
  for (const auto& result : messages_.subspan(at + 1, results.size())) {
    const auto& text = folded[std::ranges::find(results, &result) - results.begin()].text;
    if (text.parts.size() == 1) {
      upstream.push_back(result.source());
    } else {
      add(with_folded(result, text.str(), attachments));
    }
  }
  if (end < messages_.size()) chain->append(UserMessage{});
  open_chain = std::move(chain);
  return end;
}

std::size_t History::take_steps(std::size_t at, Stretch& chain, std::string_view bank,
                                std::string& attachments) {
  for (; auto step = open(at); at += 2) {
    const Fields payload(step->payload);
    const auto results = results_after(at, step->message.calls);
    if (payload.text("bank") != bank || payload.raw("step").empty() || results.size() != 1) break;
    step->message.origin = AssistantMessage::kReuse;
    step->message.mark = payload.text("step");
    auto& call = step->message.calls.front();
    call.parent = payload.text("root");
    call.heading = payload.text("heading");
    auto result = read_result(call, *results.front());
    chain.append(std::move(step->message));
    chain.append(std::move(result));
    for (const auto part : results.front()->attachments()) add_element(attachments, part);
  }
  return at;
}

void History::conclude(Stretch& chain, std::size_t end) const {
  if (means_.reuse == nullptr) return;
  std::string answer;
  if (end < messages_.size() && is_assistant(messages_[end])) {
    const auto& next = messages_[end];
    // A step whose envelope was damaged has run all the same.
    if (looks_like_step(next) && !open(end)) return;
    if (next.list("tool_calls").empty()) answer = next.words();
  }
  if (auto note = means_.reuse->conclude(chain, answer)) chain.append(std::move(*note));
}

void History::add_root(const Message& source, const AssistantMessage& written) {
  std::string calls;
  const auto sent = source.list("tool_calls");
  for (std::size_t at = 0; at < sent.size(); ++at) {
    add_element(calls, with_arguments(sent[at], written.calls[at].arguments));
  }
  const auto content = written.text.empty() && !means_.needs_reasoning ? "null" : json_quoted(written.text);
  add(with_json_member(with_json_member(source.source(), "content", content), "tool_calls",
                       json_list(calls)));
}

void History::add_plain(const Message& message) {
  const bool lacks_reasoning =
      means_.needs_reasoning && is_assistant(message) && message.raw("reasoning_content").size() <= 2;
  // An answer in plain text may be the gateway's own, and so may a call whose envelope no longer holds.
  if (lacks_reasoning && (message.list("tool_calls").empty() || mentions_envelope(message.raw("content")))) {
    add(with_json_member(message.source(), "reasoning_content", R"(" ")"));
  } else {
    upstream.push_back(message.source());
  }
}

void History::add(std::string json) {
  upstream.push_back(rewritten_.emplace_back(std::move(json)));
}

}  // namespace foregone::gateway
