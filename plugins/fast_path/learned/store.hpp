#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/base/file.hpp"
#include "host/config/trust.hpp"
#include "host/services/detectors.hpp"
#include "host/storage/home.hpp"
#include "trigger.hpp"

namespace foregone::fast_path {

struct StoredDetector : Detector {
  std::string sha256;  ///< Of its document. Empty for a file that is not trusted.
};

/// Learned detectors: candidates in the home's database, promoted ones in the workspace's trusted files.
class Store {
 public:
  Store(Home& home, const fs::path& workspace) : home_(home), folder_(workspace / ".foregone/detectors") {}

  /// Those in service whose trigger matches, promoted ones first. Only they are read, and only triggers
  /// that have a key in the prompt are compiled.
  std::vector<StoredDetector> triggered(std::string_view prompt);
  std::vector<StoredDetector> list();
  /// The candidate of that name, else the promoted one.
  std::optional<StoredDetector> find(std::string_view name);

  /// Saves a candidate, under its name with a number added if that is taken.
  /// It lasts as long as all the `sessions` whose prompts it was learned from, unless it is promoted.
  StoredDetector add(Detector detector, std::span<const std::string> sessions);
  /// Returns the candidates that went with the session.
  std::vector<StoredDetector> erase_session(std::string_view session);
  void count_hit(const StoredDetector& detector);
  /// An empty reason puts it back in service.
  void set_aside(const StoredDetector& detector, std::string_view reason);
  void erase(const StoredDetector& detector);
  /// Returns the new file, which is trusted. Throws rather than overwrite one.
  fs::path promote(const StoredDetector& candidate);

 private:
  struct Listed {
    std::string name;
    Detector::Tier tier;
    Trigger trigger;
  };

  Database& tables();
  [[nodiscard]] bool has_tables();
  void refresh();
  void enlist_promoted(std::span<const Acceptance> files);
  void enlist(std::string_view name, Detector::Tier tier, const Rows& row);
  void record(std::string_view sha256, const Detector& detector);
  std::optional<std::string> document(std::string_view name, Detector::Tier tier);
  std::optional<StoredDetector> load(std::string_view name, Detector::Tier tier);
  [[nodiscard]] fs::path file_of(std::string_view name) const;

  Home& home_;
  fs::path folder_;
  bool has_database_ = false;
  std::optional<std::pair<std::int64_t, std::int64_t>> indexed_at_;
  std::vector<Listed> listed_;
  KeyIndex index_;
  std::map<std::string, Result<Detector>, std::less<>> parsed_;  ///< By hash.
};

}  // namespace foregone::fast_path
