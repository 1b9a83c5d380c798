#pragma once

#include "host/services/memory.hpp"
#include "host/storage/home.hpp"

namespace foregone::memory {

/// The facts in a home's database, with a full-text index. Nothing is touched until it is used.
class Store final : public Memory {
 public:
  explicit Store(Home& home) : home_(home) {}

  /// Returns the fact's id. A fact that is there already is not stored twice. An empty `workspace` is all.
  std::int64_t remember(std::string_view text, const fs::path& workspace);
  /// The best matches among the facts of `workspace` and the global ones; the newest for a blank query.
  std::vector<Fact> recall(std::string_view query, const fs::path& workspace, int limit);

  std::vector<Fact> list(const fs::path& workspace) override;
  bool forget(std::int64_t id) override;
  [[nodiscard]] std::string to_json(const Fact& fact) const override;

 private:
  Database& database();
  bool is_blank();
  std::vector<Fact> newest(const fs::path& workspace, int limit);
  std::vector<Fact> select(std::string_view clauses, std::initializer_list<SqlValue> values);

  Home& home_;
};

}  // namespace foregone::memory
