#include "host/config/trust.hpp"

#include <algorithm>

#include "host/base/hash.hpp"
#include "host/config/yaml.hpp"
#include "host/storage/home.hpp"

namespace foregone {
namespace {

Database& trust_table(Home& home) {
  home.database().migrate(
      "trust", {"CREATE TABLE trusted(path TEXT PRIMARY KEY, sha256 TEXT NOT NULL) WITHOUT ROWID"});
  return home.database();
}

}  // namespace

std::vector<fs::path> workspace_files(const Home& home, const fs::path& workspace) {
  const auto folder = workspace / ".foregone";
  std::vector<fs::path> files;
  std::error_code absent;
  if (!fs::is_directory(folder, absent) || fs::equivalent(folder, home.folder(), absent)) return files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file(absent)) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

std::optional<std::string> read_trusted(Home& home, const fs::path& file) {
  std::error_code absent;
  if (!home.has_database() || !fs::is_regular_file(file, absent)) return std::nullopt;
  auto accepted = trust_table(home).query("SELECT sha256 FROM trusted WHERE path=?", {file.string()});
  if (!accepted.next()) return std::nullopt;
  auto bytes = read_file(file, kMaxYamlBytes);
  if (!bytes || sha256(*bytes) != accepted.text(0)) return std::nullopt;
  return std::move(*bytes);
}

std::vector<Acceptance> acceptances(Home& home, const fs::path& folder) {
  std::vector<Acceptance> found;
  if (!home.has_database()) return found;
  // '0' is the character after '/'.
  auto rows = trust_table(home).query("SELECT path, sha256 FROM trusted WHERE path>?1||'/' AND path<?1||'0'",
                                      {folder.string()});
  while (rows.next()) found.push_back({std::string(rows.text(0)), std::string(rows.text(1))});
  return found;
}

void trust(Home& home, const fs::path& file, std::string_view bytes) {
  trust_table(home).run("REPLACE INTO trusted VALUES(?,?)", {file.string(), sha256(bytes)});
}

std::size_t revoke_trust(Home& home, const fs::path& folder) {
  if (!home.has_database()) return 0;
  return trust_table(home).run("DELETE FROM trusted WHERE instr(path, ?)=1", {(folder / "").string()});
}

}  // namespace foregone
