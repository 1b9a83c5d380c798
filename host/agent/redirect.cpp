#include "host/agent/redirect.hpp"

#include "host/plugin/host.hpp"

namespace foregone {
namespace {

constexpr std::string_view kOwner = "redirects";
constexpr const char* kVersion1 =
    "CREATE TABLE redirects(session TEXT PRIMARY KEY REFERENCES sessions(id) ON DELETE CASCADE) "
    "WITHOUT ROWID";

}  // namespace

bool has_base_url(Host& host, std::string_view model) {
  return !model.empty() && !host.models().resolve(model).base_url.empty();
}

bool is_model_named(Host& host) {
  return host.config().row("agent").origins.at("model") == "--model";
}

std::string model_to_resume(Host& host, std::string_view own) {
  const auto& chosen = host.models().default_model();
  return own.empty() || is_model_named(host) || has_base_url(host, chosen) ? chosen : std::string(own);
}

void set_redirected(Database& database, std::string_view session, bool redirected) {
  if (redirected == is_redirected(database, session)) return;
  database.migrate(kOwner, {kVersion1});
  auto transaction = database.write();
  database.run(redirected ? "INSERT INTO redirects VALUES(?)" : "DELETE FROM redirects WHERE session=?",
               {session});
  transaction.commit();
}

bool is_redirected(Database& database, std::string_view session) {
  return database.has_tables_of(kOwner) &&
         database.query("SELECT 1 FROM redirects WHERE session=?", {session}).next();
}

}  // namespace foregone
