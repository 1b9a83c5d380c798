#pragma once

#include <map>
#include <string>
#include <string_view>

#include "host/base/error.hpp"
#include "host/schema/schema.hpp"

namespace foregone {

inline constexpr std::size_t kMaxYamlBytes = std::size_t{1} << 20U;

/// A YAML (or JSON) file as JSON text, with the line on which each value stands.
struct YamlDocument {
  std::string name;
  std::string json;                               ///< `null` for an empty file. Numbers keep their text.
  std::map<std::string, int, std::less<>> lines;  ///< By JSON Pointer.

  /// `NAME:LINE` for the value at `pointer`, or for the nearest value that holds it.
  [[nodiscard]] std::string where(std::string_view pointer) const;
};

/// The reason for a failure starts with `NAME:LINE`. A repeated key is one.
Result<YamlDocument> parse_yaml(std::string_view text, std::string name);

/// Like `parse_yaml`, and fails too, at the line of the fault, if `schema` refuses the document.
Result<YamlDocument> parse_checked_yaml(std::string_view text, std::string name, const Schema& schema);

}  // namespace foregone
