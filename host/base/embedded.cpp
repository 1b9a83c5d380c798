#include "host/base/embedded.hpp"

#include <algorithm>

#include "host/base/error.hpp"
#include "host/base/file.hpp"

namespace foregone {

std::string_view embedded(std::string_view path) {
  const auto files = embedded_files();
  const auto found = std::ranges::find(files, path, &EmbeddedFile::path);
  if (found == files.end()) throw Error("this build of foregone lacks the file {}", path);
  return found->content;
}

void unpack_embedded(std::string_view prefix, const fs::path& into) {
  for (const auto& file : embedded_files()) {
    if (!file.path.starts_with(prefix)) continue;
    const auto path = into / file.path.substr(prefix.size());
    fs::create_directories(path.parent_path());
    or_throw(replace_file(path, file.content, 0644));
  }
}

}  // namespace foregone
