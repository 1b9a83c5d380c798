#include "host/base/embedded.hpp"

#include <algorithm>

#include "host/base/error.hpp"

namespace foregone {

std::string_view embedded(std::string_view path) {
  const auto files = embedded_files();
  const auto found = std::ranges::find(files, path, &EmbeddedFile::path);
  if (found == files.end()) throw Error("this build of foregone lacks the file {}", path);
  return found->content;
}

}  // namespace foregone
