// Where resumed work is sent. What talked to a private server must never reach a provider by a forgotten
// flag, so it keeps its model, and which sessions last ran with `--base-url` is remembered.
#pragma once

#include <string>
#include <string_view>

#include "host/storage/database.hpp"

namespace foregone {

class Host;

/// Whether `--base-url` covers this model, which may be empty.
bool has_base_url(Host& host, std::string_view model);

/// Whether `-m` is given, as against a standing choice in `FOREGONE_MODEL` or a file.
bool is_model_named(Host& host);

/// The model that goes on with work that ran on `own`, which may be empty. That is `own`, unless this run's
/// flags choose another: `-m`, or a `--base-url`, which covers the standing choice's provider alone.
std::string model_to_resume(Host& host, std::string_view own);

/// The session must be in the log.
void set_redirected(Database& database, std::string_view session, bool redirected);
bool is_redirected(Database& database, std::string_view session);

}  // namespace foregone
