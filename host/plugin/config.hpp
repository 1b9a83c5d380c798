#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/file.hpp"
#include "host/base/json.hpp"

namespace foregone {

class Home;
struct Plugin;

/// One value for one key, from outside any file.
struct Setting {
  std::string row;
  std::string key;
  json::value value;
  std::string origin;  ///< Such as the flag's name.
};

/// A plugin's effective configuration.
struct Row {
  const Plugin* plugin = nullptr;
  bool from_library = false;
  bool disabled = false;
  std::string disabled_origin;
  json::object values;
  std::map<std::string, std::string, std::less<>> origins;  ///< By key: `default`, `FILE:LINE` or a flag.
};

/// The layers, merged key by key: defaults, home, the workspace (once trusted), patches, settings.
class Config {
 public:
  /// Throws `UsageError`, with file, line and the allowed values.
  Config(std::span<const Plugin* const> plugins, Home& home, const fs::path& workspace,
         std::span<const fs::path> patches, std::span<const Setting> settings);

  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
  [[nodiscard]] const Row& row(std::string_view id) const;

 private:
  std::vector<Row> rows_;
};

}  // namespace foregone
