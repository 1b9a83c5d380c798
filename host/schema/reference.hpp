#pragma once

#include <string_view>

#include "host/base/json.hpp"

namespace foregone::schema {

/// A subschema, and the schema that `#` means inside it: the nearest one around it that has an `$id`.
struct Located {
  const json::value* schema;
  const json::value* resource;
};

Located locate(const json::value& schema, const json::value& resource_around);

/// Follows a JSON Pointer reference within `resource`. Throws `CannotCheck` for any other kind.
Located follow_reference(std::string_view reference, const json::value& resource);

}  // namespace foregone::schema
