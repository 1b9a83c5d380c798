#pragma once

#include <string_view>

namespace foregone::fuzz {

/// Each fuzzer defines this. An exception that leaves it is a finding.
void try_input(std::string_view input);

/// Ends the run with a finding unless the property holds.
void require(bool holds, std::string_view property);

/// Removes the first line from `text` and returns it.
std::string_view take_line(std::string_view& text);

bool is_utf8(std::string_view text);

}  // namespace foregone::fuzz
