#pragma once

#include <string>
#include <string_view>

namespace foregone {

/// The standard alphabet, with padding and no line ends.
std::string to_base64(std::string_view bytes);

/// `text` must come from `to_base64`.
std::string from_base64(std::string_view text);

}  // namespace foregone
