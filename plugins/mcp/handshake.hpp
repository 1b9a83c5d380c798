#pragma once

#include <string>

#include "connection.hpp"

namespace foregone::mcp {

// Each settles the connection's protocol version, and returns the server's capabilities as JSON text.

/// Tries the modern generation, and falls back to `initialize`.
Task<std::string> negotiate(Connection& connection, const ServerConfig& config);
Task<std::string> initialize(Connection& connection, const ServerConfig& config);

}  // namespace foregone::mcp
