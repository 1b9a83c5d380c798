// URLs as people and pages write them. No I/O.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace foregone::fetch {

/// `url` with percent escapes for what a browser would escape: spaces, other scripts, stray signs.
std::string escaped_url(std::string_view url);

/// Where a link or a redirect on the page `base` leads, without any user and password. None if it is no URL.
std::optional<std::string> resolve_url(std::string_view base, std::string_view reference);

/// What follows `#`, unescaped.
std::string fragment_of(std::string_view url);

}  // namespace foregone::fetch
