#include "figures.hpp"

#include <array>
#include <cmath>

#include "host/base/clock.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/base/version.hpp"
#include "record/verify.hpp"
#include "record/views.hpp"

namespace foregone::harnessmm {
namespace {

constexpr std::int64_t kBanks = 20, kCertificates = 50, kEvents = 100, kTrendPoints = 100, kSessions = 50;

struct Provenance {
  std::string_view name;
  std::string_view source;
};

constexpr std::array<Provenance, kReuseCounters.size()> kProvenance{{
    {"requests", "llm/stream"},
    {"substitutions", kind::kCompiled},
    {"certificates", kind::kCertificate},
    {"uncertified", kind::kUncertified},
    {"banksAuthored", kind::kAuthored},
    {"banksRejected", "gdr/pre-admission: chain_too_short"},
    {"invalidBanks", kind::kInvalid},
    {"deferrals", kind::kDefer},
}};

std::string provenance_json() {
  JsonObjectText fields;
  for (const auto& counter : kProvenance)
    fields.text(fmt::format("status.counters.{}", counter.name), counter.source);
  fields.text("diagnostics.guardHitRate", "substitutions / (substitutions + deferrals + uncertified)");
  fields.text("diagnostics.rejection", "gdr/defer, gdr/invalid-bank, gdr/pre-admission: reason");
  for (const auto* figure : {"distributions.tools", "distributions.guardFields", "trend"}) {
    fields.text(figure, kind::kCompiled);
  }
  JsonObjectText out;
  out.text("plugin", kPluginId).text("version", version()).text("store", "foregone.db");
  return out.raw("fields", fields.finish()).finish();
}

std::string hit_rate(std::int64_t hits, std::int64_t misses) {
  if (hits + misses == 0) return "null";
  return fmt::to_string(
      std::round(10'000.0 * static_cast<double>(hits) / static_cast<double>(hits + misses)) / 100);
}

std::string point(std::int64_t step, std::int64_t substitutions) {
  return JsonObjectText().integer("step", step).integer("substitutions", substitutions).finish();
}

}  // namespace

ReuseCounters Figures::Totals::counters() {
  ReuseCounters found;
  for (const auto& [name, member] : kReuseCounters)
    found.*member = families[Tally::kCounters][std::string(name)];
  return found;
}

std::string Figures::Totals::json(std::string_view family) {
  JsonObjectText out;
  for (const auto& [name, count] : families[family]) out.integer(name, count);
  return out.finish();
}

Figures::Figures(Host& host)
    : host_(host), policy_(host.config()), tables_(host.home()), audit_(host.home(), tables_) {}

Figures::Totals Figures::totals(std::string_view scope) {
  Totals found;
  if (tables_.has_requests()) {
    auto rows = tables_.requests().query("SELECT requests, steps, sessions FROM reuse_requests WHERE scope=?",
                                         {scope});
    if (rows.next())
      found = {rows.integer(1), rows.integer(2), {{Tally::kCounters, {{"requests", rows.integer(0)}}}}};
  }
  if (!tables_.has_events()) return found;
  for (const auto family : {Tally::kCounters, Tally::kReasons, Tally::kTools, Tally::kGuardFields,
                            Tally::kGauges, Tally::kRoutines}) {
    auto rows = tables_.events().query("SELECT name, count FROM reuse_counts WHERE scope=? AND family=?",
                                       {scope, family});
    while (rows.next()) found.families[family].emplace(rows.text(0), rows.integer(1));
  }
  return found;
}

ReuseCounters Figures::counters(std::string_view session) {
  return totals(session).counters();
}

std::string Figures::status_json(Totals& totals) const {
  const auto counts = totals.counters();
  JsonObjectText counters;
  for (const auto& [name, member] : kReuseCounters) counters.integer(name, counts.*member);
  JsonObjectText out;
  out.flag("enabled", policy_.enabled).raw("policy", policy_.json).raw("counters", counters.finish());
  return out.integer("pendingActions", totals.families[Tally::kGauges]["pendingActions"]).finish();
}

std::string Figures::status_json(std::string_view session) {
  auto found = totals(session);
  return status_json(found);
}

/// `columns` gives two JSON objects, whose members make one element of the list.
std::string Figures::newest(std::string_view table, std::string_view columns, std::string_view condition,
                            std::string_view session, std::int64_t limit) {
  if (!tables_.has_events()) return "[]";
  auto rows =
      tables_.events().query(fmt::format("SELECT {} FROM {} WHERE {} {} ORDER BY id DESC LIMIT ?2", columns,
                                         table, condition, session.empty() ? "" : "AND session=?1"),
                             {session, limit});
  std::vector<std::string> elements;
  while (rows.next()) elements.push_back(merged(rows.text(0), rows.text(1)));
  return json_array(elements);
}

std::string Figures::certificates_json(std::string_view session, std::int64_t limit) {
  const auto* table = session.empty() ? "reuse_events INDEXED BY reuse_certificates"
                                      : "reuse_events INDEXED BY reuse_certificates_by_session";
  return newest(table, "'{}', certificate", "certificate IS NOT NULL", session, limit);
}

std::string Figures::trend_json(std::string_view scope, Totals& totals) {
  const auto total = totals.counters().substitutions;
  const auto samples = std::min(total, kTrendPoints);
  std::vector<std::string> points;
  std::int64_t step = 0;
  for (std::int64_t sample = 0; sample < samples; ++sample) {
    const auto count = 1 + sample * (total - 1) / std::max<std::int64_t>(samples - 1, 1);
    auto rows = tables_.events().query("SELECT step FROM reuse_trend WHERE scope=? AND substitutions=?",
                                       {scope, count});
    if (!rows.next()) continue;
    step = rows.integer(0);
    points.push_back(point(step, count));
  }
  if (totals.steps > step) points.push_back(point(totals.steps, total));
  return json_array(points);
}

std::string Figures::sessions_json() {
  if (!tables_.has_requests()) return "[]";
  const bool has_events = tables_.has_events();
  const auto substitutions = [&](std::string_view id) {
    auto rows = tables_.events().query(
        "SELECT count FROM reuse_counts WHERE scope=? AND family=? AND name='substitutions'",
        {id, Tally::kCounters});
    return rows.next() ? rows.integer(0) : 0;
  };
  std::vector<std::string> sessions;
  auto rows = tables_.requests().query(
      "SELECT scope, requests FROM reuse_requests WHERE scope<>'' ORDER BY rowid DESC LIMIT ?", {kSessions});
  while (rows.next()) {
    const auto id = rows.text(0);
    JsonObjectText out;
    out.text("id", id).text("title", host_.sessions().find(id).value_or(SessionInfo{}).title);
    out.integer("requests", rows.integer(1)).integer("substitutions", has_events ? substitutions(id) : 0);
    sessions.push_back(out.finish());
  }
  return json_array(sessions);
}

std::string Figures::audit_json() {
  const auto checked = verify_newest(audit_);
  const auto head = audit_.head();
  JsonObjectText out;
  out.flag("enabled", policy_.audited).text("file", AuditFiles::kName).integer("lines", head.written.seq);
  out.integer("unwritten", head.committed.seq - head.written.seq).integer("checkedLines", checked.lines);
  if (!checked.problem.empty()) return out.text("chain", "broken").text("problem", checked.problem).finish();
  return out.text("chain", checked.lines > 0 ? "holds" : "empty").finish();
}

std::string Figures::panel_json(std::string_view session) {
  const auto view = [&] { return host_.home().database().read(); };
  std::unique_ptr<Transaction> one_view(host_.home().has_database() ? new Transaction(view()) : nullptr);
  auto found = totals(session);
  const auto counts = found.counters();
  const auto* phase_without_substitutions = counts.banks_authored > 0 ? "B" : "A";
  const auto uptime = std::chrono::floor<std::chrono::seconds>(std::chrono::steady_clock::now() - started_);

  JsonObjectText out;
  JsonObjectText part;
  out.text("schema", kSchema).text("generatedAt", timestamp());
  out.text("phase", counts.substitutions > 0 ? "C" : phase_without_substitutions);
  out.raw("scope", part.raw("session", session.empty() ? "null" : json_quoted(valid_utf8(session))).finish());
  out.raw("provenance", provenance_json());
  part.integer("uptimeSeconds", uptime.count()).integer("sessions", found.sessions);
  JsonObjectText routines;
  for (const auto* name : {"runs", "certificates", "uncertified"})
    routines.integer(name, found.families[Tally::kRoutines][name]);
  part.raw("routines", routines.finish());
  out.raw("status", merged(status_json(found), part.finish()));
  part.raw("guardHitRate", hit_rate(counts.substitutions, counts.deferrals + counts.uncertified));
  out.raw("diagnostics", part.raw("rejection", found.json(Tally::kReasons)).finish());
  out.raw("banks", newest("reuse_banks", "json_object('id',bank,'session',session,'at',at,'step',step), view",
                          "true", session, kBanks));
  out.raw("certificates", certificates_json(session, kCertificates));
  part.raw("tools", found.json(Tally::kTools)).raw("guardFields", found.json(Tally::kGuardFields));
  out.raw("distributions", part.finish()).raw("trend", trend_json(session, found));
  out.raw("events", newest("reuse_events", "json_object('id',id), view", "true", session, kEvents));
  out.raw("sessions", sessions_json());
  // The file may be ahead of any snapshot, so it is held against the newest head.
  one_view.reset();
  return out.raw("audit", audit_json()).finish();
}

}  // namespace foregone::harnessmm
