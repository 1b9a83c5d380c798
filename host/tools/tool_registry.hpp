#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "host/base/registration.hpp"
#include "host/schema/schema.hpp"
#include "host/tools/tool.hpp"

namespace foregone {

/// A tool with its schema ready for use. Holding one keeps it alive, even once it has been unregistered.
struct LiveTool : Tool {
  explicit LiveTool(Tool tool) : Tool(std::move(tool)), schema(spec.parameters) {}
  [[nodiscard]] SchemaVerdict check(std::string_view arguments) const {
    return schema.check(understood_arguments(arguments, this));
  }
  Schema schema;
};

/// The live catalogue.
class ToolRegistry {
 public:
  using Tools = std::map<std::string, std::shared_ptr<const LiveTool>, std::less<>>;

  /// Throws if the name is taken, or is not 1 to 64 letters, digits, `_` and `-`.
  Registration add(Tool tool);

  [[nodiscard]] std::shared_ptr<const LiveTool> find(std::string_view name) const;
  /// By name, so that requests do not depend on the order of mounting.
  [[nodiscard]] const Tools& all() const { return tools_; }
  /// Changes whenever the catalogue does.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

 private:
  Tools tools_;
  std::uint64_t revision_ = 1;
};

}  // namespace foregone
