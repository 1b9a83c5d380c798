#pragma once

#include <filesystem>
#include <memory>

#include "host/storage/database.hpp"

namespace foregone {

/// The folder that holds all of a user's Foregone data. Nothing is made on disk until it is needed.
class Home {
 public:
  explicit Home(const std::filesystem::path& folder);
  /// `$FOREGONE_HOME`, else `~/.foregone`.
  static std::filesystem::path default_folder();

  /// Absolute; it may not exist yet.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// The path for a file that is about to be written here. Makes the folder, with mode 0700.
  std::filesystem::path prepare(std::string_view name);

  /// False until something has been stored. A command that only reads checks this first.
  [[nodiscard]] bool has_database() const;
  /// Whether `owner` has made its tables. It makes nothing.
  [[nodiscard]] bool has_tables_of(std::string_view owner);
  Database& database();

 private:
  std::filesystem::path folder_;
  std::unique_ptr<Database> database_;
};

}  // namespace foregone
