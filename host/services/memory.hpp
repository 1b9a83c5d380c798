#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/file.hpp"

namespace foregone {

/// Something that an agent was told to remember.
struct Fact {
  std::int64_t id = 0;    ///< Never given to another fact.
  std::string workspace;  ///< Empty if it holds everywhere.
  std::string text;
  std::string created;
};

/// Long-term memory, as its owner manages it.
class Memory {
 public:
  static constexpr std::string_view service_name = "memory";
  virtual ~Memory() = default;

  /// Newest first: what an agent in `workspace` can recall, or every fact if that is empty.
  virtual std::vector<Fact> list(const fs::path& workspace) = 0;
  /// Leaves no copy of the fact in the store. False if there is none with that id.
  virtual bool forget(std::int64_t id) = 0;
  /// The fact in the form of `schemas/fact.json`.
  [[nodiscard]] virtual std::string to_json(const Fact& fact) const = 0;
};

}  // namespace foregone
