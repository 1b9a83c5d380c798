// Plugins from shared libraries. They run unconfined, so only bytes that the agent cannot have chosen load.
#pragma once

#include <string>

#include "host/base/file.hpp"

namespace foregone {

class Home;
struct Plugin;

struct Library {
  fs::path file;  ///< Absolute and normal.
  /// Of the bytes that the user accepts. It may be empty for a file in home's `plugins/`.
  std::string sha256;
};

/// The plugin in `library`, which stays loaded as long as the process lives. None of its code runs unless its
/// bytes are accepted and its ABI is the host's. Throws `Error`.
const Plugin& load_plugin(const Library& library, const Home& home);

}  // namespace foregone
