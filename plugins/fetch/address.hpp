// Which addresses `fetch` may connect to. No I/O.
#pragma once

#include <string>
#include <string_view>

#include "host/http/client/destination.hpp"

namespace foregone::fetch {

/// Whether `address`, as a resolver writes it, belongs to the public internet.
bool is_public(const std::string& address);

/// Whether `server` may be reached at `address`: that is public, or `allowed`, a list in the form of
/// NO_PROXY, names one of the two.
bool may_connect(const http::Location& server, const std::string& address, std::string_view allowed);

}  // namespace foregone::fetch
