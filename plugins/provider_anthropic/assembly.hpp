#pragma once

#include <map>

#include "host/model/reply_assembly.hpp"

namespace foregone::provider_anthropic {

/// The name under which a reply's layout, and a conversation's encoding, are kept.
inline constexpr std::string_view kWire = "anthropic";

/// A Messages reply, from its content blocks.
class Assembly final : public ReplyAssembly {
 private:
  struct Block {
    json::object start;
    std::string given_input;  ///< The source text of a call's `input`, where it comes whole.
    std::string content;      ///< Text, thinking or arguments.
    std::string signature;
  };

  bool absorb(const json::object& event, std::string_view source) override;
  void settle() override;
  void absorb_usage(const json::object& usage);
  void open_block(std::int64_t index, const json::object& start, std::string_view source);
  void add_words(Block& block, const json::object& part);

  std::map<std::int64_t, Block> blocks_;
  std::int64_t fresh_input_ = 0;
  std::int64_t cache_writes_ = 0;
};

}  // namespace foregone::provider_anthropic
