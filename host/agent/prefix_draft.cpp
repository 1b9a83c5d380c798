#include "host/agent/prefix_draft.hpp"

#include "host/plugin/context.hpp"

namespace foregone {

// Here, beside the event that it listens to: `host/plugin` knows nothing of the loop.
void Context::add_prompt_section(std::string text, int order) {
  on<PrefixDraft>([text = std::move(text)](PrefixDraft& draft) { draft.sections.push_back(text); }, order);
}

}  // namespace foregone
