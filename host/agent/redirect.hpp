// Remembers which sessions were last run with `--base-url`, so that one which talked to a private server is
// never resumed against the provider's own by a forgotten flag.
#pragma once

#include <string_view>

#include "host/storage/database.hpp"

namespace foregone {

/// The session must be in the log.
void set_redirected(Database& database, std::string_view session, bool redirected);
bool is_redirected(Database& database, std::string_view session);

}  // namespace foregone
