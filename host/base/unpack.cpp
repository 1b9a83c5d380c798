#include "host/base/unpack.hpp"

#include "host/base/embedded.hpp"
#include "host/base/file.hpp"

namespace foregone {

void unpack_embedded(std::string_view prefix, const fs::path& into) {
  for (const auto& file : embedded_files()) {
    if (!file.path.starts_with(prefix)) continue;
    const auto path = into / file.path.substr(prefix.size());
    fs::create_directories(path.parent_path());
    or_throw(replace_file(path, file.content, 0644));
  }
}

}  // namespace foregone
