#include "host/session/conversation.hpp"

#include <algorithm>

#include "host/base/error.hpp"

namespace foregone {
namespace {

void add_line(FoldedText& text, std::string_view line) {
  if (!text.parts.empty() && !text.parts.back().ends_with('\n')) text.parts.emplace_back("\n");
  text.parts.push_back(line);
}

}  // namespace

std::string FoldedText::str() const {
  std::string whole;
  for (const auto part : parts) whole += part;
  return whole;
}

const Entry& Conversation::add(Entry entry) {
  const auto& kept = entries_.emplace_back(std::move(entry));
  std::visit(Match{[](const Resumption&) {}, [](const Aside&) {}, [&](const auto& kind) { fold(kind); }},
             kept);
  return kept;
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
  messages_.emplace_back(WireUser{{{message.text}}});
}

void Conversation::fold(const AssistantMessage& message) {
  calling_ = &message;
  answered_ = 0;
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
