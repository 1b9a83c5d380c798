// A server's tools and results in the host's terms.
#pragma once

#include <string>
#include <string_view>

#include "host/tools/tool.hpp"

namespace foregone::mcp {

/// `mcp__SERVER__TOOL`. Where that is too long, ambiguous or has other characters than providers allow, it is
/// made to fit and ends in a hash of both names.
std::string catalogue_name(std::string_view server, std::string_view tool);

/// One element of a `tools/list` result, as a tool that lacks only `run`.
Tool tool_from(std::string_view server, std::string_view listing);

/// The result of a `tools/call`.
ToolResult result_from(std::string_view result);

}  // namespace foregone::mcp
