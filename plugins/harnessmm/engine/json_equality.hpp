#pragma once

#include <string_view>

namespace foregone::harnessmm {

/// Whether two well-formed JSON texts have the same value. Member order does not count, and numbers are
/// compared exactly: `1.0` equals `1`, and no two integers are alike however long they are.
/// Throws `Error` at an exponent too large to compare.
bool same_json(std::string_view left, std::string_view right);

}  // namespace foregone::harnessmm
