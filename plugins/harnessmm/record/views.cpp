#include "views.hpp"

#include <algorithm>

#include "../engine/wording.hpp"
#include "audit_line.hpp"
#include "host/base/hash.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"

namespace foregone::harnessmm {
namespace {

using Kind = Decision::Kind;

constexpr std::size_t kArgumentBytes = 1024;
constexpr std::size_t kGuardBytes = 320;

/// A JSON object of about `limit` bytes at most: long values become strings that end in "…".
std::string abridged(std::string_view object, std::size_t limit) {
  if (object.size() <= limit) return std::string(object);
  JsonObjectText out;
  const auto share = limit / 3;
  std::size_t used = 0;
  for (const auto& [key, value] : json_members(object)) {
    used += key.size() + std::min(value.size(), share) + 4;
    if (used > limit) return out.text("…", "…").finish();
    if (value.size() <= share) {
      out.raw(key, value);
    } else {
      out.text(key,
               fmt::format("{}…", utf8_prefix(json_string_value(value).value_or(std::string(value)), share)));
    }
  }
  return out.finish();
}

std::string_view bank_state(const Decision& decision, bool admitted) {
  if (decision.kind == Kind::exhausted) return "completed";
  if (decision.kind == Kind::waiting || decision.kind == Kind::substitute) return "open";
  if (admitted) return "stopped";
  return decision.obstacle.reason == reason::kInvalidBank ? "invalid" : "rejected";
}

bool is_below(const Bank& bank, Node node, Node top) {
  while (node > top) node = bank.actions[node].after;
  return node == top;
}

/// The `state` of an action that has not started, and its `reason`. `last` is the latest that has.
std::string unstarted_state(const Standing& standing, Node node, Node last, bool open) {
  const auto& decision = standing.decision;
  if (open)
    return is_below(standing.bank(), node, last) ? R"({"state":"waiting"})" : R"({"state":"skipped"})";
  if (decision.kind == Kind::exhausted || standing.bank().actions[node].after != last) {
    return R"({"state":"skipped"})";
  }
  const auto own = std::ranges::find(decision.rejected, node, &Decision::Rejection::action);
  const auto& obstacle = own != decision.rejected.end() ? own->obstacle : decision.obstacle;
  return JsonObjectText().text("state", "blocked").text("reason", obstacle.reason).finish();
}

std::string started_state(std::string_view ending) {
  const auto* ended = ending == kind::kCertificate ? "certified" : "uncertified";
  return JsonObjectText().text("state", ending.empty() ? "running" : ended).finish();
}

std::string action_view(const Bank& bank, const Action& action, const Catalogue& tools) {
  JsonObjectText out;
  out.text("id", action.id).text("after", bank.id_of(action.after)).text("tool", action.tool);
  return out.text("summary", describe(action, tools))
      .raw("guard", abridged(guard_json(action.guard), kGuardBytes))
      .finish();
}

}  // namespace

std::string_view form_name(Form form) {
  return form == Form::then ? "then" : "tag";
}

std::string describe_root(const Standing& standing, const Catalogue& tools) {
  const auto& root = standing.root();
  const auto arguments = with_json_member(root.wire_arguments(), "then", std::nullopt);
  return describe_call({.name = root.name, .arguments = arguments}, tools.find(root.name).get());
}

BankView bank_view(const Standing& standing, const Catalogue& tools, const Recorded& recorded) {
  const auto& bank = standing.bank();
  const auto state = bank_state(standing.decision, !recorded("authored").empty());
  const bool open = state == "open";
  auto path = standing.path;
  for (const auto next : bank.successors(standing.last())) {
    if (!recorded(start_key(bank.actions[next])).empty()) path.push_back(next);
  }
  const auto last = path.empty() ? kRoot : path.back();

  std::vector<std::string> actions;
  std::vector<std::string> taken;
  for (Node node = 0; node < std::ssize(bank.actions) && state != "invalid"; ++node) {
    const auto& action = bank.actions[node];
    const bool started = std::ranges::find(path, node) != path.end();
    if (started) taken.push_back(json_quoted(action.id));
    actions.push_back(
        merged(action_view(bank, action, tools), started ? started_state(recorded(end_key(action)))
                                                         : unstarted_state(standing, node, last, open)));
  }
  constexpr std::size_t kNameBytes = 64;
  JsonObjectText root;
  root.text("tool", utf8_prefix(standing.root().name, kNameBytes))
      .text("summary", describe_root(standing, tools));
  JsonObjectText out;
  out.text("form", form_name(standing.written.form)).text("sha256", sha256(standing.written.text));
  out.text("state", state).raw("root", root.finish());
  out.raw("actions", json_array(actions)).raw("path", json_array(taken));
  if (const auto& stop = standing.decision.obstacle; !stop.reason.empty()) {
    JsonObjectText why;
    why.text("reason", stop.reason).text("after", bank.id_of(last)).text("detail", stop.detail);
    out.raw("stop", why.finish());
  }
  return {open, open ? bank.count_below(last) : 0, out.finish()};
}

std::string event_view(const ReuseEvent& event) {
  JsonObjectText out;
  for (const auto& [key, value] : json_members(event.fields)) {
    if (key == "candidate_id" || key == "reason" || key == "origin") out.raw(key, value);
  }
  return out.text("summary", event.summary).finish();
}

std::string certificate_view(const ReuseEvent& event) {
  const auto guard = json_member(event.content, "guard").value();
  const auto arguments = json_member(event.content, "exact_arguments").value();
  JsonObjectText out;
  out.raw("guard", abridged(guard, kGuardBytes)).raw("exact_arguments", abridged(arguments, kArgumentBytes));
  out.flag("abridged", guard.size() > kGuardBytes || arguments.size() > kArgumentBytes);
  return merged(event.fields, out.finish());
}

}  // namespace foregone::harnessmm
