#include "ledger.hpp"

#include "host/base/clock.hpp"
#include "host/base/json_text.hpp"
#include "views.hpp"

namespace foregone::harnessmm {
namespace {

constexpr std::int64_t kDigestsKept = 65536;

std::int64_t first_integer(Rows&& rows) {
  return rows.next() ? rows.integer(0) : 0;
}

Tally pending_actions() {
  return {Tally::kGauges, "pendingActions"};
}

}  // namespace

void Ledger::count_request(std::string_view session, bool is_step, std::optional<std::int64_t> digest) {
  auto& database = tables_.requests();
  auto transaction = database.write();
  if (digest) {
    if (database.run("INSERT OR IGNORE INTO reuse_seen VALUES(NULL,?)", {*digest}) == 0) return;
    database.run("DELETE FROM reuse_seen WHERE id=last_insert_rowid()-?", {kDigestsKept});
  }
  const auto add = [&](std::string_view scope, bool is_new) {
    return database.run(
               "UPDATE reuse_requests SET requests=requests+1, steps=steps+?, sessions=sessions+? "
               "WHERE scope=?",
               {is_step, is_new, scope}) > 0;
  };
  const auto start = [&](std::string_view scope) {
    database.run("INSERT INTO reuse_requests VALUES(?,1,?,1)", {scope, is_step});
  };
  const bool is_new = !add(session, false);
  if (is_new) start(session);
  if (!add(kAllSessions, is_new)) start(kAllSessions);
  transaction.commit();
}

std::int64_t Ledger::steps(std::string_view scope) {
  return first_integer(tables_.requests().query("SELECT steps FROM reuse_requests WHERE scope=?", {scope}));
}

Ledger::Place Ledger::place_of(std::string_view session, const Standing& standing) {
  return {session, bank_id(standing), steps(session)};
}

Recorded Ledger::recorded_at(const Place& place) {
  return [this, &place](std::string_view key) {
    auto rows = tables_.events().query("SELECT kind FROM reuse_events WHERE session=? AND key=?||' '||?",
                                       {place.session, place.bank, key});
    return std::string(rows.next() ? rows.text(0) : "");
  };
}

void Ledger::record(std::string_view session, const Standing& standing, const Catalogue& tools,
                    const std::optional<Witness>& witness) {
  const auto place = place_of(session, standing);
  if (tables_.events()
          .query("SELECT 1 FROM reuse_banks WHERE session=? AND bank=? AND NOT open", {session, place.bank})
          .next()) {
    return;
  }
  const auto events = past_events(standing, tools, place.step, witness, recorded_at(place));
  if (events.empty() && standing.decision.kind != Decision::Kind::exhausted) return;
  store(place, standing, tools, events);
}

void Ledger::record_substitution(std::string_view session, const Standing& standing, const Catalogue& tools,
                                 const AssistantMessage& answer) {
  const auto place = place_of(session, standing);
  const auto events = substitution_events(standing, tools, answer);
  // A client's late retry must not take the bank back to an earlier step.
  if (recorded_at(place)(events.back().key).empty()) store(place, standing, tools, events);
}

void Ledger::record_routine(std::string_view session, const Standing& standing,
                            const std::vector<ReuseEvent>& events) {
  const auto place = place_of(session, standing);
  auto transaction = tables_.events().write(audited_ ? Durability::synced : Durability::written);
  for (const auto& event : events) add_event(place, timestamp(), event);
  transaction.commit();
}

std::set<std::size_t> Ledger::certified_positions(std::string_view session) {
  std::set<std::size_t> positions;
  if (!tables_.has_events()) return positions;
  auto rows = tables_.events().query(
      "SELECT json_extract(certificate,'$.call_position') FROM reuse_events "
      "WHERE session=? AND certificate IS NOT NULL",
      {session});
  while (rows.next()) positions.insert(rows.integer(0));
  return positions;
}

void Ledger::flush() {
  if (audited_) audit_.flush();
}

void Ledger::store(const Place& place, const Standing& standing, const Catalogue& tools,
                   const std::vector<ReuseEvent>& events) {
  auto& database = tables_.events();
  const auto recorded = recorded_at(place);
  const auto at = timestamp();
  // A line must be safe here before it is in the file, or a power cut would leave one that is on no record.
  auto transaction = database.write(audited_ ? Durability::synced : Durability::written);
  for (const auto& event : events) {
    if (recorded(event.key).empty()) add_event(place, at, event);
  }
  const auto view = bank_view(standing, tools, recorded);
  add_to(place.session, pending_actions(), static_cast<std::int64_t>(view.pending) - pending_in(place));
  database.run(
      "INSERT INTO reuse_banks VALUES(NULL,?1,?2,?3,?4,?5,?6,?7) "
      "ON CONFLICT DO UPDATE SET open=?5, pending=?6, view=?7",
      {place.session, place.bank, at, place.step, view.open, view.pending, view.json});
  transaction.commit();
}

std::int64_t Ledger::pending_in(const Place& place) {
  return first_integer(tables_.events().query("SELECT pending FROM reuse_banks WHERE session=? AND bank=?",
                                              {place.session, place.bank}));
}

void Ledger::add_event(const Place& place, const std::string& at, const ReuseEvent& event) {
  auto& database = tables_.events();
  JsonObjectText where;
  const auto origin = where.text("at", at).text("session", place.session).text("bank", place.bank).finish();
  const auto common = merged(origin, where.text("kind", event.kind).integer("step", place.step).finish());
  const auto line = audited_ ? audit_.commit(merged(common, event.fields), event.content) : 0;
  const bool skipped_request = event.kind == kind::kCertificate && !json_member(event.fields, "origin");
  const auto certificate = skipped_request ? merged(origin, certificate_view(event)) : "";
  database.run("INSERT INTO reuse_events VALUES(NULL,?,?||' '||?,?,nullif(?,0),?,nullif(?,''))",
               {place.session, place.bank, event.key, event.kind, line, merged(common, event_view(event)),
                certificate});
  for (const auto& tally : event.tallies) add_to(place.session, tally, 1);
  if (event.kind != kind::kCompiled) return;
  for (const auto scope : {place.session, kAllSessions}) {
    database.run(
        "INSERT INTO reuse_trend SELECT scope, count, ? FROM reuse_counts "
        "WHERE scope=? AND family=? AND name='substitutions'",
        {steps(scope), scope, Tally::kCounters});
  }
}

void Ledger::add_to(std::string_view session, const Tally& tally, std::int64_t amount) {
  for (const auto scope : {session, kAllSessions}) {
    tables_.events().run(
        "INSERT INTO reuse_counts VALUES(?1,?2,?3,?4) ON CONFLICT DO UPDATE SET count=count+?4",
        {scope, tally.family, tally.name, amount});
  }
}

void Ledger::erase(std::string_view session) {
  if (!tables_.has_requests()) return;
  const bool has_events = tables_.has_events();
  if (has_events) {
    const auto line = [&](std::string_view sql) {
      return first_integer(tables_.events().query(sql, {session}));
    };
    if (const auto first = line("SELECT min(line) FROM reuse_events WHERE session=?"); first > 0) {
      audit_.erase(session, first, line("SELECT max(line) FROM reuse_events WHERE session=?"));
    }
  }
  auto& database = tables_.requests();
  auto transaction = database.write();
  const auto gone = database.run("DELETE FROM reuse_requests WHERE scope=?", {session});
  database.run("UPDATE reuse_requests SET sessions=sessions-? WHERE scope=?", {gone, kAllSessions});
  if (has_events) {
    add_to(session, pending_actions(),
           -first_integer(database.query("SELECT sum(pending) FROM reuse_banks WHERE session=?", {session})));
    for (const auto* sql :
         {"DELETE FROM reuse_events WHERE session=?", "DELETE FROM reuse_banks WHERE session=?",
          "DELETE FROM reuse_counts WHERE scope=?", "DELETE FROM reuse_trend WHERE scope=?"}) {
      database.run(sql, {session});
    }
  }
  transaction.commit();
}

}  // namespace foregone::harnessmm
