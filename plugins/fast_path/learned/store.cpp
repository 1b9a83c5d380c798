#include "store.hpp"

#include <unistd.h>
#include <algorithm>

#include "../built_in.hpp"
#include "document.hpp"
#include "host/base/hash.hpp"
#include "host/base/text.hpp"

namespace foregone::fast_path {
namespace {

using Tier = Detector::Tier;
constexpr std::string_view kExtension = ".yml";

/// SQLite tells of other processes' changes only, and a process may have a store for each of its workspaces.
std::int64_t changes_in_this_process = 0;

/// The name of the detector whose file is `path`; empty if that is no such file directly in `folder`.
std::string_view name_in(const fs::path& folder, std::string_view path) {
  const auto file = path.substr(folder.native().size() + 1);
  return file.ends_with(kExtension) && !file.contains('/') ? file.substr(0, file.size() - kExtension.size())
                                                           : "";
}

}  // namespace

Database& Store::tables() {
  // `detectors` has a row for each document, so hits follow a candidate into the workspace.
  const std::initializer_list<const char*> steps = {
      R"(
    CREATE TABLE detectors(sha256 TEXT PRIMARY KEY, trigger TEXT NOT NULL, keys TEXT NOT NULL,
                           hits INTEGER NOT NULL DEFAULT 0, set_aside TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE detector_candidates(name TEXT PRIMARY KEY, sha256 TEXT NOT NULL, document TEXT NOT NULL))",
      "CREATE TABLE detector_sessions(session TEXT, sha256 TEXT, PRIMARY "
      "KEY(session, sha256)) WITHOUT ROWID"};
  return home_.database().migrate("detectors", steps);
}

bool Store::has_tables() {
  return home_.has_tables_of("detectors");
}

fs::path Store::file_of(std::string_view name) const {
  return folder_ / fmt::format("{}{}", name, kExtension);
}

void Store::record(std::string_view sha256, const Detector& detector) {
  const auto keys = Trigger(detector.trigger).keys();
  const auto fault = !detector.set_aside.empty() ? detector.set_aside : keys ? "" : keys.error();
  tables().run("INSERT OR IGNORE INTO detectors(sha256, trigger, keys, set_aside) VALUES(?,?,?,?)",
               {sha256, detector.trigger, keys.value_or(""), fault});
}

std::optional<std::string> Store::document(std::string_view name, Tier tier) {
  if (tier == Tier::promoted) return read_trusted(home_, file_of(name));
  if (!has_tables()) return std::nullopt;
  auto row = tables().query("SELECT document FROM detector_candidates WHERE name=?", {name});
  return row.next() ? std::optional(std::string(row.text(0))) : std::nullopt;
}

std::optional<StoredDetector> Store::load(std::string_view name, Tier tier) {
  StoredDetector found;
  if (const auto text = document(name, tier)) {
    found.sha256 = sha256(*text);
    if (!parsed_.contains(found.sha256))
      parsed_.emplace(found.sha256, parse_document(*text, file_of(name).filename()));
    const auto& parsed = parsed_.at(found.sha256);
    static_cast<Detector&>(found) = parsed ? *parsed : Detector{.set_aside = parsed.error()};
    constexpr std::string_view kState = "SELECT hits, set_aside FROM detectors WHERE sha256=?";
    if (!tables().query(kState, {found.sha256}).next()) record(found.sha256, found);
    if (auto row = home_.database().query(kState, {found.sha256}); row.next()) {
      found.hits = row.integer(0);
      found.set_aside = row.text(1);
    }
  } else if (std::error_code absent; tier == Tier::promoted && fs::is_regular_file(file_of(name), absent)) {
    found.set_aside = "its file is not trusted as it is now: read it, then run `foregone trust`";
  } else {
    return std::nullopt;
  }
  found.name = valid_utf8(name);
  found.tier = tier;
  return found;
}

void Store::refresh() {
  has_database_ = has_database_ || home_.has_database();
  if (!has_database_) return;
  const auto version = [&] {
    auto row = home_.database().query("PRAGMA data_version");
    return std::pair(row.next() ? row.integer(0) : 0, changes_in_this_process);
  }();
  if (indexed_at_ == version) return;

  listed_.clear();
  index_ = {};
  std::error_code absent;
  const auto files =
      fs::is_directory(folder_, absent) ? acceptances(home_, folder_) : std::vector<Acceptance>();
  if (!files.empty() || has_tables()) {
    enlist_promoted(files);
    auto rows = tables().query(
        "SELECT trigger, keys, set_aside, name FROM detector_candidates JOIN detectors USING(sha256)");
    while (rows.next()) enlist(rows.text(3), Tier::candidate, rows);
  }
  indexed_at_ = version;
}

/// A file is read only if no process has recorded its trigger yet.
void Store::enlist_promoted(std::span<const Acceptance> files) {
  auto& database = tables();
  const auto enlist_known = [&](const Acceptance& file) {
    auto row = database.query("SELECT trigger, keys, set_aside FROM detectors WHERE sha256=?", {file.sha256});
    const bool known = row.next();
    if (known) enlist(name_in(folder_, file.path), Tier::promoted, row);
    return known;
  };
  std::vector<Acceptance> unread;
  auto view = database.read();
  for (const auto& file : files) {
    if (!name_in(folder_, file.path).empty() && !enlist_known(file)) unread.push_back(file);
  }
  view.commit();
  for (const auto& file : unread) {
    if (load(name_in(folder_, file.path), Tier::promoted)) enlist_known(file);
  }
}

/// `row` starts with its trigger, keys and set_aside.
void Store::enlist(std::string_view name, Tier tier, const Rows& row) {
  if (!row.text(2).empty()) return;
  index_.add(row.text(1), listed_.size());
  listed_.push_back({std::string(name), tier, Trigger(std::string(row.text(0)))});
}

std::vector<StoredDetector> Store::triggered(std::string_view prompt) {
  std::vector<StoredDetector> found;
  if (prompt.size() > kLongestLearnedPrompt) return found;
  refresh();
  for (const auto owner : index_.owners(prompt)) {
    const auto& one = listed_[owner];
    if (!one.trigger.matches(prompt)) continue;
    if (auto detector = load(one.name, one.tier); detector && detector->set_aside.empty())
      found.push_back(std::move(*detector));
  }
  return found;
}

std::vector<StoredDetector> Store::list() {
  std::vector<std::pair<Tier, std::string>> names;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder_, absent)) {
    if (const auto name = name_in(folder_, entry.path().native()); !name.empty())
      names.emplace_back(Tier::promoted, name);
  }
  if (has_tables()) {
    auto rows = tables().query("SELECT name FROM detector_candidates");
    while (rows.next()) names.emplace_back(Tier::candidate, rows.text(0));
  }
  std::ranges::sort(names);
  std::vector<StoredDetector> all;
  for (const auto& [tier, name] : names) {
    if (auto detector = load(name, tier)) all.push_back(std::move(*detector));
  }
  return all;
}

std::optional<StoredDetector> Store::find(std::string_view name) {
  if (name.contains('/') || name.contains('\0')) return std::nullopt;
  const auto candidate = load(name, Tier::candidate);
  return candidate ? candidate : load(name, Tier::promoted);
}

StoredDetector Store::add(Detector detector, std::span<const std::string> sessions) {
  const auto text = document_of(detector);
  const auto hash = sha256(text);
  const auto built_in = built_in_names();
  const auto wish = detector.name;
  auto transaction = tables().write();
  for (int number = 2; find(detector.name) || std::ranges::count(built_in, detector.name) > 0; ++number) {
    detector.name = fmt::format("{}-{}", wish, number);
  }
  record(hash, detector);
  home_.database().run("UPDATE detectors SET set_aside='' WHERE sha256=?", {hash});
  home_.database().run("INSERT INTO detector_candidates VALUES(?,?,?)", {detector.name, hash, text});
  for (const auto& session : sessions)
    home_.database().run("REPLACE INTO detector_sessions VALUES(?,?)", {session, hash});
  transaction.commit();
  ++changes_in_this_process;
  return {std::move(detector), hash};
}

void Store::count_hit(const StoredDetector& detector) {
  tables().run("UPDATE detectors SET hits=hits+1 WHERE sha256=?", {detector.sha256});
}

void Store::set_aside(const StoredDetector& detector, std::string_view reason) {
  tables().run("UPDATE detectors SET set_aside=? WHERE sha256=?", {std::string(reason), detector.sha256});
  ++changes_in_this_process;
}

void Store::erase(const StoredDetector& detector) {
  if (detector.tier == Tier::candidate) {
    tables().run("DELETE FROM detector_candidates WHERE name=?", {detector.name});
  } else if (::unlink(file_of(detector.name).c_str()) != 0) {
    throw Error("cannot delete {}: {}", file_of(detector.name).string(), errno_text());
  }
  ++changes_in_this_process;
}

std::vector<StoredDetector> Store::erase_session(std::string_view session) {
  std::vector<StoredDetector> erased;
  if (!has_tables()) return erased;
  std::vector<std::string> names;
  for (auto rows = tables().query(
           "SELECT name FROM detector_candidates JOIN detector_sessions USING(sha256) WHERE session=?",
           {session});
       rows.next();)
    names.emplace_back(rows.text(0));
  for (const auto& name : names) {
    auto detector = load(name, Tier::candidate);
    if (!detector) continue;
    erase(*detector);
    erased.push_back(std::move(*detector));
  }
  // A trigger holds its prompt's words, and outlives a deleted candidate. A promoted one keeps its row.
  tables().run("DELETE FROM detectors WHERE sha256 IN (SELECT sha256 FROM detector_sessions WHERE session=?)",
               {session});
  tables().run("DELETE FROM detector_sessions WHERE session=?", {session});
  return erased;
}

fs::path Store::promote(const StoredDetector& candidate) {
  const auto text = document(candidate.name, Tier::candidate).value_or("");
  if (sha256(text) != candidate.sha256)
    throw Error("{} has changed in the meantime: try again", candidate.name);
  if (fs::weakly_canonical(folder_) != folder_)
    throw Error("{} is behind a symbolic link: make it a plain folder", folder_.string());
  std::error_code reported_by_open;
  fs::create_directories(folder_, reported_by_open);
  auto file = file_of(candidate.name);
  or_throw(create_file(file, text));
  trust(home_, file, text);
  tables().run("DELETE FROM detector_sessions WHERE sha256=?", {candidate.sha256});
  erase(candidate);
  return file;
}

}  // namespace foregone::fast_path
