// Plugins from shared libraries. They run unconfined, so only bytes that the agent cannot have chosen load.
#pragma once

#include <string>

#include "host/base/file.hpp"

namespace foregone {

class Home;
struct Plugin;

struct Library {
  fs::path file;  ///< Absolute and normal.
  std::string
      sha256;  ///< Of the bytes that the user accepts. It may be empty for a file in home's `plugins/`.
};

/// The plugin in `library`, which stays loaded as long as the process lives. None of its code runs unless its
/// bytes are accepted and its ABI is the host's.
Result<const Plugin*> load_plugin(const Library& library, const Home& home);

}  // namespace foregone
