#include "host/base/tree.hpp"

#include <sys/stat.h>

namespace foregone {

Result<void> remove_tree(const fs::path& folder) {
  std::error_code fault;
  fs::remove_all(folder, fault);
  if (!fault) return {};
  for (fs::recursive_directory_iterator entry(folder, fault), end; entry != end; entry.increment(fault)) {
    if (fs::is_directory(entry->symlink_status(fault))) ::chmod(entry->path().c_str(), S_IRWXU);
  }
  fs::remove_all(folder, fault);
  if (fault) return failure("cannot remove {}: {}", folder.string(), fault.message());
  return {};
}

}  // namespace foregone
