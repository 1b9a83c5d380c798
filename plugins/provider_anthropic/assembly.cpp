#include "assembly.hpp"

#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/model/models.hpp"
#include "host/model/request_body.hpp"

namespace foregone::provider_anthropic {

bool Assembly::absorb(const json::object& event, std::string_view source) {
  const auto type = text_at(event, "type");
  const auto index = integer_at(event, "index").value_or(0);
  const auto& delta = object_at(event, "delta");
  if (type == "message_start") {
    absorb_usage(object_at(object_at(event, "message"), "usage"));
  } else if (type == "content_block_start") {
    open_block(index, object_at(event, "content_block"), raw_member(source, "content_block"));
  } else if (type == "content_block_delta") {
    const auto block = blocks_.find(index);
    if (block == blocks_.end())
      throw ProviderError(ProviderError::Kind::transient, "a block lacks its start");
    add_words(block->second, delta);
  } else if (type == "message_delta") {
    absorb_usage(object_at(event, "usage"));
    if (const auto reason = text_at(delta, "stop_reason"); !reason.empty()) stop(reason);
  } else if (type == "message_stop") {
    stage_ = Stage::closed;
  } else {
    return false;
  }
  return true;
}

/// The counts are totals so far, and a later event may leave any of them out.
void Assembly::absorb_usage(const json::object& usage) {
  const auto update = [&](std::int64_t& count, std::string_view key) {
    count = std::max(count, tokens_at(usage, key));
  };
  update(fresh_input_, "input_tokens");
  update(cache_writes_, "cache_creation_input_tokens");
  update(reply_.usage.cached, "cache_read_input_tokens");
  update(reply_.usage.output, "output_tokens");
  reply_.usage.input = fresh_input_ + cache_writes_ + reply_.usage.cached;
}

void Assembly::open_block(std::int64_t index, const json::object& start, std::string_view source) {
  const auto [place, added] = blocks_.emplace(index, Block{start, std::string(raw_member(source, "input"))});
  if (!added) throw ProviderError(ProviderError::Kind::transient, "a block starts twice");
  add_words(place->second, start);
}

void Assembly::add_words(Block& block, const json::object& part) {
  reply_.text += text_at(part, "text");
  reply_.reasoning += text_at(part, "thinking");
  for (const auto* key : {"text", "thinking", "partial_json"}) block.content += text_at(part, key);
  if (const auto signature = text_at(part, "signature"); !signature.empty()) block.signature = signature;
}

void Assembly::settle() {
  ReplyLayout layout;
  bool has_signed = false;
  for (const auto& [index, block] : blocks_) {
    const auto type = text_at(block.start, "type");
    if (type == "tool_use") {
      // A start's `{}` stands for arguments to come, which the output limit may have cut off.
      const bool given = block.content.empty() && !object_at(block.start, "input").empty();
      layout.add_call(reply_.calls.size(), "");
      reply_.calls.push_back({std::string(text_at(block.start, "id")),
                              std::string(text_at(block.start, "name")),
                              given ? block.given_input : block.content});
    } else if (type == "text" && !trim(block.content).empty()) {
      layout.add_item(JsonObjectText().text("type", type).text("text", block.content).finish());
    } else if (type == "thinking" && !block.signature.empty()) {
      has_signed = true;
      layout.add_item(JsonObjectText()
                          .text("type", type)
                          .text("thinking", block.content)
                          .text("signature", block.signature)
                          .finish());
    } else if (type == "redacted_thinking") {
      has_signed = true;
      layout.add_item(json_text(block.start));
    }
  }
  // A message that ends in thinking is refused.
  if (has_signed && (!reply_.calls.empty() || !trim(reply_.text).empty()))
    reply_.opaque = layout.opaque(kWire);
}

}  // namespace foregone::provider_anthropic
