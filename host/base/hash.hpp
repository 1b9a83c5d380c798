#pragma once

#include <string>
#include <string_view>

namespace foregone {

/// SHA-256, in lower-case hex.
std::string sha256(std::string_view bytes);

/// `length` letters and digits from the system's secure random source.
std::string random_id(std::size_t length);

}  // namespace foregone
