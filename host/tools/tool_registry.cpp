#include "host/tools/tool_registry.hpp"

#include <algorithm>
#include <cctype>

#include "host/base/json_text.hpp"

namespace foregone {

Registration ToolRegistry::add(Tool tool) {
  constexpr std::size_t kLongestName = 64;
  const auto name = tool.spec.name;
  const auto allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  };
  if (name.empty() || name.size() > kLongestName || !std::ranges::all_of(name, allowed)) {
    throw Error("\"{}\" cannot name a tool: use 1 to 64 letters, digits, _ and -", name);
  }
  if (!is_json_object(tool.spec.parameters))
    throw Error("the schema of the tool {} is not a JSON object", name);
  tool.spec.parameters = compact_json(tool.spec.parameters);
  const auto [place, added] = tools_.emplace(name, std::make_shared<LiveTool>(std::move(tool)));
  if (!added) throw Error("two plugins offer a tool named {}: disable one", name);
  ++revision_;
  return Registration([this, place] {
    tools_.erase(place);
    ++revision_;
  });
}

std::shared_ptr<const LiveTool> ToolRegistry::find(std::string_view name) const {
  const auto found = tools_.find(name);
  return found != tools_.end() ? found->second : nullptr;
}

}  // namespace foregone
