// The one JSON form of an entry: in the database, in `--json` output and in `sessions show`.
#pragma once

#include <string>
#include <string_view>

#include "host/session/entry.hpp"

namespace foregone {

std::string entry_json(const Entry& entry);
/// Throws `Error` if `text` is not an entry.
Entry parse_entry(std::string_view text);

/// Always the same bytes for the same receipt, so it can be hashed.
std::string receipt_json(const Receipt& receipt);
std::string usage_json(const Usage& usage);

}  // namespace foregone
