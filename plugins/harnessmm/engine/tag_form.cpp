// The `<CHISEL_PLAN>` tag of HarnessMM: a flat list, in which a guard describes the predecessor's receipt.
#include <algorithm>

#include "bank.hpp"
#include "fields.hpp"
#include "host/services/reuse_proxy.hpp"

namespace foregone::harnessmm {
namespace {

constexpr std::string_view kOpen = ReuseProxy::kTagOpening;
constexpr std::string_view kClose = "</CHISEL_PLAN>";
constexpr auto kNone = std::string_view::npos;

/// The position after the next `mark`, or the end.
std::size_t after(std::string_view text, std::string_view mark, std::size_t from) {
  const auto found = text.find(mark, from);
  return found == kNone ? text.size() : found + mark.size();
}

/// Where the tag's content ends. A closing tag inside a JSON string is part of the content.
std::size_t content_end(std::string_view text, std::size_t from) {
  bool quoted = false;
  for (auto at = from; at < text.size(); ++at) {
    if (!quoted && text.substr(at).starts_with(kClose)) return at;
    if (text[at] == '"') quoted = !quoted;
    if (text[at] == '\\') ++at;
  }
  return text.size();
}

bool starts_line(std::string_view text, std::size_t at) {
  const auto before = text.substr(0, at).find_last_not_of(" \t>");
  return before == kNone || text[before] == '\n';
}

/// The position after the fenced block or code span that opens at `at`, or after the marks if none does.
std::size_t after_code(std::string_view text, std::size_t at) {
  const auto marks = text.substr(at, text.find_first_not_of(text[at], at) - at);
  const auto inside = at + marks.size();
  if (marks.size() < 3) {
    const auto close = text.find_first_of("`\n", inside);
    const bool closed = marks[0] == '`' && close != kNone && text[close] == '`';
    return closed ? std::min(text.find_first_not_of('`', close), text.size()) : inside;
  }
  const bool block = starts_line(text, at);
  auto close = text.find(marks, inside);
  while (close != kNone && block && !starts_line(text, close)) close = text.find(marks, close + marks.size());
  return close == kNone ? text.size() : std::min(text.find_first_not_of(marks[0], close), text.size());
}

Node reference(const Bank& bank, std::string_view value) {
  const auto node = bank.find(json_string_value(value).value_or(""));
  if (!node) throw Error("{} is neither root nor an earlier id", value);
  return *node;
}

Action read_candidate(const Bank& bank, std::string_view text) {
  const Fields fields("a candidate", text,
                      {"candidate_id", "predecessor_id", "tool", "arguments", "guard", "dependency_ids",
                       "required_receipt_fields", "expected_local_cost"});
  Action action{.id = fields.text("candidate_id"),
                .after = reference(bank, fields.raw("predecessor_id")),
                .guard = parse_guard(fields.raw("guard")),
                .tool = fields.text("tool"),
                .arguments = std::string(fields.object("arguments"))};
  if (action.id.size() != 1 || action.id < "A" || action.id > "P" || bank.find(action.id)) {
    throw Error("candidate ids must be unique letters from A to P");
  }
  if (action.guard.clauses.empty()) throw Error("the guard of {} is empty", action.id);
  for (const auto id : fields.list("dependency_ids")) action.dependencies.push_back(reference(bank, id));
  return action;
}

}  // namespace

std::vector<std::string_view> find_tags(std::string_view text) {
  std::vector<std::string_view> tags;
  if (!text.contains(kOpen)) return tags;
  for (auto at = text.find_first_of("<`~"); at != kNone; at = text.find_first_of("<`~", at)) {
    if (text[at] != '<') {
      at = after_code(text, at);
    } else if (text.substr(at).starts_with("<think>")) {
      at = after(text, "</think>", at);
    } else if (text.substr(at).starts_with(kOpen)) {
      const auto start = at + kOpen.size();
      at = content_end(text, start);
      // A tag that is never closed keeps its opening, and so is not JSON.
      tags.push_back(at < text.size() ? text.substr(start, at - start) : text.substr(start - kOpen.size()));
    } else {
      ++at;
    }
  }
  return tags;
}

Bank parse_tag(std::string_view object) {
  const Fields plan("the plan", object, {"candidates"});
  (void)plan.raw("candidates");
  Bank bank;
  for (const auto candidate : plan.list("candidates"))
    bank.actions.push_back(read_candidate(bank, candidate));
  return bank;
}

}  // namespace foregone::harnessmm
