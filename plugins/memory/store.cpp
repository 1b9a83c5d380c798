#include "store.hpp"

#include "host/base/clock.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "terms.hpp"

namespace foregone::memory {
namespace {

constexpr const char* kVersion1 = R"(
  CREATE TABLE facts(id INTEGER PRIMARY KEY AUTOINCREMENT, workspace TEXT NOT NULL, text TEXT NOT NULL,
                     created TEXT NOT NULL, UNIQUE(workspace, text));
  CREATE VIRTUAL TABLE fact_index USING fts5(terms, tokenize='porter unicode61 remove_diacritics 2');)";

}  // namespace

Database& Store::database() {
  return home_.database().migrate("memory", {kVersion1});
}

bool Store::is_blank() {
  return !home_.has_tables_of("memory");
}

std::vector<Fact> Store::select(std::string_view clauses, std::initializer_list<SqlValue> values) {
  if (is_blank()) return {};
  auto rows =
      database().query(fmt::format("SELECT id, workspace, text, created FROM facts {}", clauses), values);
  std::vector<Fact> facts;
  while (rows.next())
    facts.push_back(
        {rows.integer(0), std::string(rows.text(1)), std::string(rows.text(2)), std::string(rows.text(3))});
  return facts;
}

std::int64_t Store::remember(std::string_view text, const fs::path& workspace) {
  const auto scope = valid_utf8(workspace.string());
  auto transaction = database().write(Durability::synced);
  if (const auto same = select("WHERE workspace=? AND text=?", {scope, text}); !same.empty())
    return same.front().id;
  database().run("INSERT INTO facts VALUES(NULL,?,?,?)", {scope, text, timestamp()});
  const auto id = database().last_row_id();
  database().run("INSERT INTO fact_index(rowid, terms) VALUES(?,?)", {id, index_text(text)});
  transaction.commit();
  return id;
}

std::vector<Fact> Store::recall(std::string_view query, const fs::path& workspace, int limit) {
  const auto match = match_query(query);
  if (match.empty()) return trim(query).empty() ? newest(workspace, limit) : std::vector<Fact>();
  return select(
      "JOIN fact_index ON fact_index.rowid=id WHERE fact_index MATCH ? AND workspace IN ('', ?) "
      "ORDER BY bm25(fact_index), id DESC LIMIT ?",
      {match, valid_utf8(workspace.string()), limit});
}

std::vector<Fact> Store::newest(const fs::path& workspace, int limit) {
  return select("WHERE ?1='' OR workspace IN ('', ?1) ORDER BY id DESC LIMIT ?2",
                {valid_utf8(workspace.string()), limit});
}

std::vector<Fact> Store::list(const fs::path& workspace) {
  return newest(workspace, -1);
}

bool Store::forget(std::int64_t id) {
  if (is_blank()) return false;
  auto transaction = database().write(Durability::synced);
  if (database().run("DELETE FROM facts WHERE id=?", {id}) == 0) return false;
  database().run("DELETE FROM fact_index WHERE rowid=?", {id});
  // A deletion alone leaves the fact's words in the index, marked as deleted.
  database().run("INSERT INTO fact_index(fact_index) VALUES('rebuild')");
  transaction.commit();
  database().scrub();
  return true;
}

std::string Store::to_json(const Fact& fact) const {
  JsonObjectText out;
  out.integer("id", fact.id).text("text", fact.text).text("workspace", fact.workspace);
  return out.text("created", fact.created).finish();
}

}  // namespace foregone::memory
