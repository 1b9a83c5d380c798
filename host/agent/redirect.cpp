#include "host/agent/redirect.hpp"

namespace foregone {
namespace {

constexpr std::string_view kOwner = "redirects";
constexpr const char* kVersion1 =
    "CREATE TABLE redirects(session TEXT PRIMARY KEY REFERENCES sessions(id) ON DELETE CASCADE) "
    "WITHOUT ROWID";

}  // namespace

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
