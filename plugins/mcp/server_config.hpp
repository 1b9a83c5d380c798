#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/base/async.hpp"
#include "host/base/file.hpp"
#include "host/base/json.hpp"
#include "host/plugin/config.hpp"

namespace foregone::mcp {

/// One server, with its variables expanded. It has a command or a URL.
struct ServerConfig {
  std::string name;
  std::vector<std::string> argv;
  std::map<std::string, std::string> environment;
  fs::path folder;
  std::string url;
  std::map<std::string, std::string> headers;
  std::optional<std::vector<std::string>> tools;  ///< The only ones to offer.
  bool accepts_defaults = false;                  ///< It may have its forms answered with their defaults.
  Duration start_limit{};
  Duration call_limit{};
};

/// The enabled servers of the row and of its files. Throws `UsageError` for a bad file; warns of a server
/// that cannot be used, and leaves it out.
std::vector<ServerConfig> configured_servers(const Row& row, const fs::path& workspace);

/// Expands `${NAME}`, `${env:NAME}`, `${NAME:-fallback}` and `${workspaceFolder}`; `$${` stands for `${`.
Result<std::string> expand_variables(std::string_view text, const fs::path& workspace);

}  // namespace foregone::mcp
