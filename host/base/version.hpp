#pragma once

#include <string_view>

namespace foregone {

std::string_view version();

}  // namespace foregone
