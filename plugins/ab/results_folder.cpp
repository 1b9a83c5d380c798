#include "results_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <algorithm>

#include "comparison.hpp"
#include "page.hpp"

namespace foregone::ab {
namespace {

constexpr std::size_t kMostBytes = std::size_t{64} << 20U;
constexpr mode_t kFileMode = 0644;

/// What sets two experiments apart; empty if nothing does.
std::string difference(const Results& stored, const Results& wanted) {
  if (stored.model != wanted.model) return fmt::format("are of the model {}", stored.model);
  if (stored.suite_digest != wanted.suite_digest) return "are of a suite with other tasks or files";
  if (stored.settings_digest != wanted.settings_digest)
    return "were taken with other options, configuration or --base-url, or by another version";
  return "";
}

}  // namespace

ResultsFolder::ResultsFolder(fs::path folder) : folder_(std::move(folder)) {
  std::error_code reported_below;
  fs::create_directories(folder_, reported_below);
  lock_ = Fd(::open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!lock_)
    throw UsageError("cannot keep results in {}: {}; name a folder with --out", folder_.string(),
                     errno_text());
  if (::flock(lock_.get(), LOCK_EX | LOCK_NB) != 0)
    throw Error("another `foregone ab` is writing to {}: wait for it, or change --out", folder_.string());
}

Results ResultsFolder::resume(Results experiment) const {
  const auto file = results_file();
  if (!fs::exists(file)) return experiment;
  auto stored = parse_results(or_throw(read_file(file, kMostBytes)));
  if (!stored) throw UsageError("cannot go on from {}: {}; change --out", file.string(), stored.error());
  const auto changed = difference(*stored, experiment);
  if (changed.empty()) return std::move(*stored);
  // Nothing was measured, as after a mistyped address.
  if (std::ranges::none_of(stored->runs, &Run::finished)) return experiment;
  throw UsageError("the results in {} {}: undo the change, or start afresh with another --out",
                   folder_.string(), changed);
}

void ResultsFolder::save(const Results& results) const {
  or_throw(replace_file(results_file(), json_text(report_json(results)) + '\n', kFileMode));
  or_throw(replace_file(page_file(), report_page(results), kFileMode));
}

}  // namespace foregone::ab
