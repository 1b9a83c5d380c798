#include "tokens.hpp"

#include <algorithm>

#include "host/base/error.hpp"

namespace foregone::compaction {
namespace {

/// For the role, the ids and the delimiters around a message, a call or a tool.
constexpr Tokens kFraming = 16;

bool is_consonant(unsigned char byte) {
  return byte >= 'b' && byte <= 'z' && byte != 'e' && byte != 'i' && byte != 'o' && byte != 'u';
}

/// In quarters of a token. Letters that can be pronounced merge well; the rest hardly merges at all.
int cost(unsigned char byte, unsigned char before) {
  if (byte >= 0xF0) return 12;
  if (byte >= 0xE0) return 8;
  if (byte >= 0xC0) return 4;
  if (byte >= 0x80) return 0;
  if (byte == ' ') return 1;
  if (byte < 'a' || byte > 'z') return 4;
  if (is_consonant(byte) && is_consonant(before)) return 3;
  return before == ' ' || (before >= 'a' && before <= 'z') ? 1 : 3;
}

Tokens estimate_folded(const FoldedText& text) {
  auto tokens = kFraming;
  for (const auto part : text.parts) tokens += estimate(part);
  return tokens;
}

Tokens estimate_reply(const AssistantMessage& message) {
  auto tokens = kFraming + estimate(message.text) + estimate(message.reasoning);
  for (const auto& call : message.calls) tokens += kFraming + estimate(call.name) + estimate(call.arguments);
  // Encrypted reasoning shows only in the provider's count.
  return std::max(tokens, message.usage.output);
}

Tokens estimate_prefix(const Prefix& prefix) {
  auto tokens = kFraming + estimate(prefix.system);
  for (const auto& tool : prefix.tools)
    tokens += kFraming + estimate(tool.name) + estimate(tool.description) + estimate(tool.parameters);
  return tokens;
}

/// The most that an entry adds to the request.
Tokens added_by(const Entry& entry) {
  return std::visit(Match{[](const Prefix& prefix) { return estimate_prefix(prefix); },
                          [](const AssistantMessage& message) { return estimate_reply(message); },
                          [](const UserMessage& message) { return kFraming + estimate(message.text); },
                          [](const ToolResult& result) { return kFraming + estimate(result.text); },
                          [](const Note& note) { return estimate(note.text); },
                          [](const auto& /*not sent*/) { return Tokens{0}; }},
                    entry);
}

}  // namespace

Tokens estimate(std::string_view text) {
  Tokens quarters = 0;
  unsigned char before = ' ';
  for (const unsigned char byte : text) {
    quarters += cost(byte, before);
    before = byte;
  }
  return (quarters + 3) / 4;
}

Tokens estimate(const WireMessage& message) {
  return std::visit(Match{[](const WireUser& user) { return estimate_folded(user.text); },
                          [](const WireAssistant& assistant) { return estimate_reply(*assistant.message); },
                          [](const WireResults& group) {
                            Tokens tokens = 0;
                            for (const auto& result : group.results) tokens += estimate_folded(result.text);
                            return tokens;
                          }},
                    message);
}

Tokens estimate(std::span<const WireMessage> messages) {
  Tokens tokens = 0;
  for (const auto& message : messages) tokens += estimate(message);
  return tokens;
}

Tokens estimate(const Conversation& conversation) {
  return estimate_prefix(conversation.prefix()) + estimate(conversation.messages());
}

std::string excerpt_within(std::string_view text, Tokens room) {
  std::string kept(text);
  for (auto tokens = estimate(kept); tokens > room && !kept.empty(); tokens = estimate(kept))
    kept = excerpt(text, kept.size() * room / tokens * 15 / 16);
  return kept;
}

Tokens Gauge::read(const Conversation& conversation) {
  const auto& entries = conversation.entries();
  bool compacted = false;
  for (; seen_ < entries.size(); ++seen_) {
    const auto& entry = entries[seen_];
    const auto* reply = std::get_if<AssistantMessage>(&entry);
    replies_ += reply != nullptr && reply->from_model() ? 1 : 0;
    if (std::holds_alternative<Compaction>(entry)) {
      compacted = true;
      replies_ = 0;
    } else if (reply != nullptr && reply->usage.input > 0) {
      compacted = false;
      tokens_ = reply->usage.input + added_by(entry);
    } else {
      tokens_ += added_by(entry);
    }
  }
  if (compacted) tokens_ = estimate(conversation);
  return tokens_;
}

}  // namespace foregone::compaction
