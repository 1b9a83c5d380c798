// As much of git's file formats as it takes to keep git from running what a command has planted.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/file.hpp"

namespace foregone::sandbox {

struct GitSetting {
  std::string key;          ///< In lower case and without its subsection, such as `remote.url`.
  std::string_view value;   ///< Without quotes around it.
  std::string_view header;  ///< The line that opened its section.
  std::string_view line;
};

/// The settings of a config file. A line in any but the plainest syntax gives a setting with an empty key.
std::vector<GitSetting> git_settings(std::string_view config);

/// A config file of those settings whose keys are listed.
std::string git_config_with(const std::vector<GitSetting>& settings, std::span<const std::string_view> keys);

/// The paths of the nested repositories in an index file, for object names of `hash_bytes` bytes.
std::vector<std::string> gitlinks(std::string_view index, std::size_t hash_bytes);

/// The same, for the index in a git folder, split or whole.
std::vector<std::string> nested_checkouts(const fs::path& git_folder);

/// The bytes of a regular file; empty if it is anything else, or very large.
std::string read_git_file(const fs::path& file);

/// The folder of git's own files for the checkout at `top`, without links; empty if there is none.
fs::path git_folder_of(const fs::path& top);

}  // namespace foregone::sandbox
