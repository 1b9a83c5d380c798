// The model reads and writes every file as if it had LF line ends and no BOM.
#pragma once

#include <string>
#include <string_view>

namespace foregone::files {

std::string with_lf(std::string_view text);

/// `content` in the style of the file that it replaces: with its BOM, and with CRLF if that is all it used.
/// Content that brings a carriage return of its own keeps its line ends.
std::string in_style_of(std::string_view former, std::string_view content);

}  // namespace foregone::files
