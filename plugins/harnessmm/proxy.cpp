#include "proxy.hpp"

#include "engine/wording.hpp"
#include "host/base/text.hpp"

namespace foregone::harnessmm {

std::vector<std::string_view> Proxy::tags_in(std::string_view text) const {
  auto tags = find_tags(text);
  for (auto& tag : tags) {
    // One that is never closed runs to the end, and has its opening already.
    if (tag.end() == text.end()) continue;
    const auto start = tag.begin() - text.begin() - kTagOpening.size();
    tag = text.substr(start, text.find('>', tag.end() - text.begin()) + 1 - start);
  }
  return tags;
}

bool Proxy::has_then(const Dialogue& dialogue, const ToolCall& call) const {
  return then_of(call.arguments, dialogue.tool(call.name).get()).has_value();
}

std::optional<Note> Proxy::conclude(const Dialogue& dialogue, std::string_view answer) const {
  const auto tools = tools_of(dialogue);
  auto standing = decide(dialogue.conversation().entries(), tools, limits_);
  if (!standing) return std::nullopt;
  if (auto& decision = standing->decision; decision.kind == Decision::Kind::substitute) {
    const auto& say = standing->bank().actions[decision.eligible.front()].say;
    if (say && trim(*say) == trim(answer)) return std::nullopt;
    decision.kind = Decision::Kind::defer;
    decision.obstacle = {reason::kUserMessage, "you were asked first"};
  }
  return closing_note(*standing, tools);
}

void Proxy::report(Dialogue& dialogue) {
  const auto* last = dialogue.conversation().last_assistant();
  Witness witness{.is_client = true};
  if (last != nullptr && !last->calls.empty()) witness.arguments = last->calls.front().arguments;
  reuse_.observe(dialogue, witness);
}

}  // namespace foregone::harnessmm
