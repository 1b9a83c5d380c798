#include "history.hpp"

namespace foregone::chat {
namespace {

Database& database(Home& home) {
  home.database().migrate(
      "chat",
      {"CREATE TABLE chat_history(id INTEGER PRIMARY KEY, session TEXT NOT NULL, text TEXT NOT NULL);"});
  return home.database();
}

bool has_history(Home& home) {
  return home.has_tables_of("chat");
}

}  // namespace

std::vector<std::string> load_history(Home& home) {
  std::vector<std::string> texts;
  if (!has_history(home)) return texts;
  auto rows = database(home).query("SELECT text FROM chat_history ORDER BY id");
  while (rows.next()) texts.emplace_back(rows.text(0));
  return texts;
}

void save_history(Home& home, std::string_view session, std::string_view text) {
  auto& store = database(home);
  auto transaction = store.write();
  store.run("INSERT INTO chat_history VALUES(NULL,?,?)", {session, text});
  store.run("DELETE FROM chat_history WHERE id<=?", {store.last_row_id() - kMostHistory});
  transaction.commit();
}

void erase_history(Home& home, std::string_view session) {
  if (has_history(home)) database(home).run("DELETE FROM chat_history WHERE session=?", {session});
}

}  // namespace foregone::chat
