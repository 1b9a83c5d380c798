#include "host/session/conversation.hpp"

#include <algorithm>

#include "host/base/error.hpp"
#include "host/base/text.hpp"

namespace foregone {
namespace {

void add_line(FoldedText& text, std::string_view line) {
  if (!text.parts.empty() && !text.parts.back().ends_with('\n')) text.parts.emplace_back("\n");
  text.parts.push_back(line);
}

FoldedText owning(std::string text) {
  auto own = std::make_shared<const std::string>(std::move(text));
  return {{*own}, own};
}

void release(std::string& text) {
  std::string().swap(text);
}

void release_output(Entry& entry) {
  auto* result = std::get_if<ToolResult>(&entry);
  if (result == nullptr) return;
  for (auto* text : {&result->text, &result->diff, &result->receipt.out, &result->receipt.err})
    release(*text);
  result->receipt.out_truncated = result->receipt.err_truncated = true;
}

void release_bulk(Entry& entry) {
  if (auto* compaction = std::get_if<Compaction>(&entry)) release(compaction->summary);
  auto* message = std::get_if<AssistantMessage>(&entry);
  if (message == nullptr) return;
  release(message->reasoning);
  release(message->opaque);
  for (auto& call : message->calls) {
    release(call.arguments);
    release(call.opaque);
  }
}

}  // namespace

std::string excerpt(std::string_view text, std::size_t limit) {
  constexpr std::string_view kMark = "\n[... cut to save context ...]\n";
  if (text.size() <= limit) return std::string(text);
  if (limit <= kMark.size()) return std::string(utf8_prefix(text, limit));
  const auto half = (limit - kMark.size()) / 2;
  auto tail = text.substr(text.size() - half);
  while (!tail.empty() && (static_cast<unsigned char>(tail.front()) & 0xC0U) == 0x80) tail.remove_prefix(1);
  return fmt::format("{}{}{}", utf8_prefix(text, half), kMark, tail);
}

std::string FoldedText::str() const {
  std::string whole;
  for (const auto part : parts) whole += part;
  return whole;
}

std::string WireUser::output() const {
  return text.parts.empty() ? "" : text.str().substr(text.parts.front().size());
}

const Entry& Conversation::add(Entry entry) {
  const auto& kept = entries_.emplace_back(std::move(entry));
  std::visit(Match{[](const Resumption&) {}, [](const Aside&) {}, [&](const auto& kind) { fold(kind); }},
             kept);
  first_entries_.resize(messages_.size(), entries_.size() - 1);
  return kept;
}

void Conversation::branch_from(const Conversation& other) {
  prefix_ = other.prefix_;
  messages_ = other.messages_;
}

const Prefix& Conversation::prefix() const {
  static const Prefix none;
  return prefix_ != nullptr ? *prefix_ : none;
}

std::span<const ToolCall> Conversation::open_calls() const {
  return calling_ != nullptr ? std::span(calling_->calls).subspan(answered_) : std::span<const ToolCall>();
}

void Conversation::fold(const Prefix& prefix) {
  const bool other_model = prefix.model != this->prefix().model;
  for (auto& message : messages_) {
    if (auto* assistant = std::get_if<WireAssistant>(&message)) {
      assistant->stale = true;
      assistant->foreign = assistant->foreign || other_model;
    }
  }
  prefix_ = &prefix;
  changed_from(0);
}

void Conversation::fold(const UserMessage& message) {
  request_ = &message;
  request_position_ = entries_.size() - 1;
  messages_.emplace_back(WireUser{{{message.text}}});
}

void Conversation::fold(const AssistantMessage& message) {
  calling_ = &message;
  answered_ = 0;
  for (const auto& call : message.calls) call_ids_.insert(call.id);
  if (message.from_model() || message.calls.empty()) messages_.emplace_back(WireAssistant{&message});
}

void Conversation::fold(const ToolResult& result) {
  const auto open = open_calls();
  if (open.empty() || open.front().id != result.call_id) {
    throw Error("the result for call {} does not follow its call", result.call_id);
  }
  const auto& call = open.front();
  ++answered_;
  if (!calling_->from_model()) {
    auto& text = reopen(call.parent);
    add_line(text, call.heading);
    add_line(text, result.text);
    return;
  }
  if (answered_ == 1) messages_.emplace_back(WireResults{});
  changed_from(messages_.size() - 1);
  std::get<WireResults>(messages_.back())
      .results.push_back({&call, {{result.text}}, result.receipt.is_error()});
}

void Conversation::fold(const Note& note) {
  add_line(reopen(note.call_id), note.text);
}

void Conversation::fold(const Compaction& compaction) {
  const auto dropped = compaction.dropped;
  if (!open_calls().empty() || std::max(dropped, compaction.trimmed) > messages_.size() ||
      (dropped < messages_.size() && std::holds_alternative<WireResults>(messages_[dropped]))) {
    throw Error("a compaction would part a call from its result");
  }
  for (auto& message : messages_) {
    if (auto* assistant = std::get_if<WireAssistant>(&message)) assistant->stale = true;
  }
  trim_outputs(compaction.trimmed, compaction.output_bytes);
  if (dropped > 0) replace_with_summary(dropped, compaction.summary);
  changed_from(0);
}

std::size_t Conversation::first_entry_of(std::size_t message) const {
  return message < first_entries_.size() ? first_entries_[message] : entries_.size() - 1;
}

void Conversation::trim_outputs(std::size_t messages, std::size_t limit) {
  for (auto& message : std::span(messages_).first(messages)) {
    if (auto* user = std::get_if<WireUser>(&message); user != nullptr && !user->text.parts.empty()) {
      // The user's words are never cut. What was folded into them is part of the request, and so is cut only
      // where it does not fit at all: before a model has seen it.
      const auto output = &message == &messages_.back() ? excerpt(user->output(), limit) : user->output();
      const auto words = user->text.parts.front().size();
      user->text = owning(fmt::format("{}{}", user->text.parts.front(), output));
      user->text.parts = {user->text.parts.front().substr(0, words), user->text.parts.front().substr(words)};
      if (output.empty()) user->text.parts.pop_back();
    }
    if (auto* group = std::get_if<WireResults>(&message)) {
      for (auto& result : group->results) result.text = owning(excerpt(result.text.str(), limit));
    }
  }
  while (without_output_ < first_entry_of(messages)) release_output(entries_[without_output_++]);
}

void Conversation::replace_with_summary(std::size_t messages, std::string_view summary) {
  const auto first_kept = first_entry_of(messages);
  auto text = fmt::format("The earlier conversation, summarised:\n\n{}", summary);
  if (request_ != nullptr && request_position_ < first_kept)
    text += "\n\nThe user's latest request, word for word:\n\n" + request_->text;
  messages_.erase(messages_.begin() + 1, messages_.begin() + messages);
  messages_.front() = WireUser{owning(std::move(text))};
  first_entries_.erase(first_entries_.begin() + 1, first_entries_.begin() + messages);
  while (without_output_ < first_kept) release_output(entries_[without_output_++]);
  while (without_bulk_ < first_kept) release_bulk(entries_[without_bulk_++]);
}

FoldedText& Conversation::reopen(std::string_view call_id) {
  // Whatever stands before the model's last message has been sent, and must never change.
  for (auto at = messages_.size(); at-- > 0;) {
    const auto* assistant = std::get_if<WireAssistant>(&messages_[at]);
    if (assistant != nullptr && assistant->message->from_model()) break;
    auto* group = std::get_if<WireResults>(&messages_[at]);
    if (group == nullptr) continue;
    const auto found =
        std::ranges::find_if(group->results, [&](const auto& one) { return one.call->id == call_id; });
    if (found == group->results.end()) break;
    changed_from(at);
    return found->text;
  }
  if (messages_.empty() || !std::holds_alternative<WireUser>(messages_.back()))
    messages_.emplace_back(WireUser{});
  changed_from(messages_.size() - 1);
  return std::get<WireUser>(messages_.back()).text;
}

void Conversation::changed_from(std::size_t message) {
  if (message >= encoding_.ends.size()) return;
  encoding_.ends.resize(message);
  encoding_.bytes.resize(message == 0 ? 0 : encoding_.ends.back());
}

std::string_view Conversation::encoded(std::string_view format, std::size_t count,
                                       const Encoder& encoder) const {
  if (encoding_.format != format) encoding_ = {.format = std::string(format)};
  while (encoding_.ends.size() < count) {
    std::string next;
    encoder(next, messages_.at(encoding_.ends.size()));
    encoding_.bytes += next;
    encoding_.ends.push_back(encoding_.bytes.size());
  }
  return std::string_view(encoding_.bytes).substr(0, count == 0 ? 0 : encoding_.ends[count - 1]);
}

}  // namespace foregone
