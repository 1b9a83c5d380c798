#include "tokens.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "host/base/error.hpp"

namespace foregone::compaction {
namespace {

/// For the role, the ids and the delimiters around a message, a call or a tool.
constexpr Tokens kFraming = 16;

constexpr bool is_consonant(unsigned char byte) {
  return byte >= 'b' && byte <= 'z' && byte != 'e' && byte != 'i' && byte != 'o' && byte != 'u';
}

/// What stands before a byte.
enum After : std::uint8_t { vowel_or_space, consonant, other };

constexpr After after(unsigned char byte) {
  if (is_consonant(byte)) return consonant;
  return byte == ' ' || (byte >= 'a' && byte <= 'z') ? vowel_or_space : other;
}

/// In quarters of a token. Letters that can be pronounced merge well; the rest hardly merges at all.
constexpr std::uint8_t cost(unsigned char byte, After before) {
  if (byte >= 0xF0) return 12;
  if (byte >= 0xE0) return 8;
  if (byte >= 0xC0) return 4;
  if (byte >= 0x80) return 0;
  if (byte == ' ') return 1;
  if (byte < 'a' || byte > 'z') return 4;
  return before == other || (before == consonant && is_consonant(byte)) ? 3 : 1;
}

/// Those two for each byte. A resume reads the whole conversation, and no processor predicts their branches.
constexpr auto kBytes = [] {
  struct Row {
    std::array<std::uint8_t, 3> cost;
    After after;
  };
  std::array<Row, 256> rows{};
  for (unsigned char byte = 0; auto& row : rows) {
    row = {{cost(byte, vowel_or_space), cost(byte, consonant), cost(byte, other)}, after(byte)};
    ++byte;
  }
  return rows;
}();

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
  auto before = vowel_or_space;
  for (const unsigned char byte : text) {
    quarters += kBytes[byte].cost[before];
    before = kBytes[byte].after;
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
