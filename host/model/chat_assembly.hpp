#pragma once

#include <optional>
#include <vector>

#include "host/model/reply_assembly.hpp"

namespace foregone {

/// A Chat Completions reply, from its chunks or from one whole completion. It allows for the ways in which
/// compatible servers depart from OpenAI's.
class ChatAssembly final : public ReplyAssembly {
 private:
  /// A piece of a call, or the pieces so far.
  struct Fragment {
    std::optional<std::int64_t> index;
    ToolCall call;
    bool named_again =
        false;  ///< Its name came once more after its arguments, perhaps to open the next call.
  };

  bool absorb(const json::object& event, std::string_view source) override;
  void settle() override;
  [[nodiscard]] bool is_ended_by_done() const override { return true; }
  bool absorb_usage(const json::object& usage);
  bool absorb_words(const json::object& delta);
  void absorb_detail(const json::object& detail);
  void absorb_call(Fragment fragment);
  Fragment* draft_for(const Fragment& fragment);

  std::vector<Fragment> drafts_;
  json::array reasoning_details_;
  bool short_reasoning_field_ = false;
};

}  // namespace foregone
