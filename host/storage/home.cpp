#include "host/storage/home.hpp"

#include <sys/stat.h>

#include "host/base/error.hpp"
#include "host/base/file.hpp"

namespace foregone {
namespace {

constexpr std::string_view kDatabase = "foregone.db";

}  // namespace

Home::Home(const fs::path& folder) : folder_(fs::weakly_canonical(fs::absolute(folder))) {}

fs::path Home::default_folder() {
  if (const auto chosen = environment("FOREGONE_HOME"); !chosen.empty()) return chosen;
  if (const auto user = environment("HOME"); !user.empty()) return fs::path(user) / ".foregone";
  throw UsageError("there is no place for foregone's data: set HOME or FOREGONE_HOME");
}

fs::path Home::prepare(std::string_view name) {
  struct stat found{};
  if (::stat(folder_.c_str(), &found) != 0) {
    std::error_code reported_below;
    fs::create_directories(folder_.parent_path(), reported_below);
    if (::mkdir(folder_.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
      throw Error("cannot make {}: {}; set FOREGONE_HOME to a folder that you can write", folder_.string(),
                  errno_text());
    }
  } else if (S_ISDIR(found.st_mode) && (found.st_mode & (S_IRWXG | S_IRWXO)) != 0 &&
             (found.st_mode & S_ISVTX) == 0) {
    // Sessions hold source code and secrets. A sticky folder such as /tmp is everyone's, and stays so.
    ::chmod(folder_.c_str(), found.st_mode & S_IRWXU);
  }
  return folder_ / name;
}

bool Home::has_database() const {
  return database_ || fs::exists(folder_ / kDatabase);
}

bool Home::has_tables_of(std::string_view owner) {
  return has_database() && database().has_tables_of(owner);
}

Database& Home::database() {
  if (!database_) database_ = std::make_unique<Database>(prepare(kDatabase));
  return *database_;
}

}  // namespace foregone
