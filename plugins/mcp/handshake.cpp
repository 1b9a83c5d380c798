#include "handshake.hpp"

#include <algorithm>
#include <array>

#include "host/base/json_text.hpp"
#include "host/base/log.hpp"
#include "host/base/text.hpp"
#include "messages.hpp"

namespace foregone::mcp {
namespace {

constexpr std::array<std::string_view, 4> kOlderVersions = {"2025-11-25", "2025-06-18", "2025-03-26",
                                                            "2024-11-05"};
constexpr std::chrono::seconds kProbeLimit{2};

/// The capabilities of a modern server; nothing for any other.
Task<std::optional<std::string>> discover(Connection& connection) {
  connection.speak(std::string(kModernVersion));
  try {
    const auto result = co_await connection.request("server/discover");
    if (raw_member(result, "supportedVersions").contains(kModernVersion))
      co_return raw_member(result, "capabilities");
  } catch (const Error& error) {
    log::debug("server/discover failed: {}", error.what());
  }
  co_return std::nullopt;
}

}  // namespace

Task<std::string> initialize(Connection& connection, const ServerConfig& config) {
  connection.speak("");
  const auto params = initialize_params(kOlderVersions.front(), config.accepts_defaults);
  const auto result = co_await connection.request("initialize", params);
  const auto version = text_member(result, "protocolVersion");
  if (std::ranges::count(kOlderVersions, version) == 0) {
    throw Error("it speaks version \"{}\" of MCP, which is not supported", one_line(version, 40));
  }
  connection.speak(version);
  co_await connection.notify("notifications/initialized");
  co_return raw_member(result, "capabilities");
}

Task<std::string> negotiate(Connection& connection, const ServerConfig& config) {
  const auto probe = co_await within(kProbeLimit, discover(connection));
  if (probe && *probe) co_return **probe;
  std::string refusal;
  try {
    co_return co_await initialize(connection, config);
  } catch (const Error& error) {
    if (probe) throw;
    refusal = error.what();
  }
  // The silence may have been that of a modern server which was slow to start.
  if (const auto capabilities = co_await discover(connection)) co_return *capabilities;
  throw Error("{}", refusal);
}

}  // namespace foregone::mcp
