// The parts of the protocol's messages that take no I/O. JSON stays text throughout.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "host/http/client/client.hpp"

namespace foregone::mcp {

/// The generation with no handshake and no sessions.
inline constexpr std::string_view kModernVersion = "2026-07-28";

/// The parameters of `initialize`.
std::string initialize_params(std::string_view version, bool accepts_defaults);
/// `params` with the `_meta` that every modern request carries.
std::string with_modern_meta(std::string_view params, bool accepts_defaults);

/// The result for a request that the server makes; nothing if its method is not offered.
std::optional<std::string> answer_to(std::string_view request, bool accepts_defaults);
/// The parameters for trying a call again, after a result of the type `input_required`.
Result<std::string> with_inputs(std::string_view params, std::string_view result, bool accepts_defaults);

/// The HTTP headers in which a modern call repeats its tool's name and the arguments marked `x-mcp-header`.
http::ClientHeaders call_headers(std::string_view tool, std::string_view schema, std::string_view arguments);

}  // namespace foregone::mcp
