#include "host/cli/builtins.hpp"

namespace foregone {

// The build lists the folders of plugins/ in builtins.def. The folder NAME defines `NAME_plugin()`.
#define FOREGONE_PLUGIN(name) const Plugin& name##_plugin();
#include "builtins.def"
#undef FOREGONE_PLUGIN

std::vector<const Plugin*> builtin_plugins() {
  return {
      &agent_plugin(),
#define FOREGONE_PLUGIN(name) &name##_plugin(),
#include "builtins.def"
#undef FOREGONE_PLUGIN
  };
}

}  // namespace foregone
