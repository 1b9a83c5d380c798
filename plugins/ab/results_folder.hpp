#pragma once

#include "host/base/file.hpp"
#include "results.hpp"

namespace foregone::ab {

/// Where an experiment is kept. One process has it at a time.
class ResultsFolder {
 public:
  explicit ResultsFolder(fs::path folder);

  [[nodiscard]] fs::path results_file() const { return folder_ / "results.json"; }
  [[nodiscard]] fs::path page_file() const { return folder_ / "report.html"; }

  /// The stored results that `experiment` goes on from, or else `experiment` itself. Throws `UsageError` if
  /// they are of another suite, model or configuration.
  [[nodiscard]] Results resume(Results experiment) const;

  /// Replaces both files. A crash leaves each whole.
  void save(const Results& results) const;

 private:
  fs::path folder_;
  Fd lock_;
};

}  // namespace foregone::ab
