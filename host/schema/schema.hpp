#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace foregone {

struct SchemaVerdict {
  enum class Kind : std::uint8_t { valid, invalid, cannot_check };
  Kind kind = Kind::valid;
  std::string pointer;  ///< For `invalid`: the JSON Pointer of the value at fault, empty for the whole.
  std::string reason;   ///< One line, fit for a user or a model. It names the value at fault.

  [[nodiscard]] bool valid() const { return kind == Kind::valid; }
  [[nodiscard]] bool invalid() const { return kind == Kind::invalid; }
};

/// A JSON Schema, draft 7 or 2020-12 (the default). It never wrongly accepts: where the schema uses what
/// cannot be checked, or is itself broken, the verdict is `cannot_check`. Copies are cheap, and the
/// schema is compiled at its first check.
class Schema {
 public:
  explicit Schema(std::string text);

  /// `instance` is JSON text, so that numbers are judged as they were written.
  [[nodiscard]] SchemaVerdict check(std::string_view instance) const;

 private:
  struct Compiled;
  std::shared_ptr<Compiled> compiled_;
};

}  // namespace foregone
