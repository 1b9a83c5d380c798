// What a plugin's config schema says about its row.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/json.hpp"

namespace foregone {

struct Plugin;

json::object config_defaults(const Plugin& plugin);

struct ConfigFault {
  std::string pointer;  ///< Inside the value.
  std::string message;  ///< It names the allowed keys or values.
};

std::optional<ConfigFault> check_config_value(const Plugin& plugin, std::string_view key,
                                              const json::value& value);

/// The words given for a flag, as a value of the type that the key has.
json::value config_value_from_words(const Plugin& plugin, std::string_view key,
                                    const std::vector<std::string>& words);

}  // namespace foregone
