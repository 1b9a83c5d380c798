// The `then` argument: nested lists, in which an expectation stands on the call that it describes.
#include "bank.hpp"
#include "fields.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"

namespace foregone::harnessmm {
namespace {

/// A to Z, then AA, AB and so on.
std::string letters(std::size_t index) {
  constexpr std::size_t kLetters = 26;
  return (index < kLetters ? "" : letters(index / kLetters - 1)) + static_cast<char>('A' + index % kLetters);
}

/// A call, and what has been said of its result so far.
struct Fork {
  Node call = kRoot;
  Guard guard;
  std::vector<std::string_view> otherwise;
  std::string otherwise_at;
  bool described = false;
};

class ThenReader {
 public:
  explicit ThenReader(const Tool* shell) : shell_(shell) {}

  void read(const std::vector<std::string_view>& entries, const std::string& list, Fork fork) {
    for (std::size_t index = 0; const auto text : entries) {
      const auto pointer = at = fmt::format("{}/{}", list, index++);
      if (fork.call != kRoot && bank.actions[fork.call].say) throw Error("say must stand last in its list");
      const Fields entry("an entry", text, {"tool", "args", "run", "say", "expect", "else"});
      if (auto action = action_of(entry)) {
        action->id = letters(bank.actions.size());
        action->after = fork.call;
        action->pointer = pointer;
        action->guard = complete(fork);
        bank.actions.push_back(std::move(*action));
        const auto before = std::exchange(fork, {.call = static_cast<Node>(bank.actions.size() - 1)});
        close(before);
        at = pointer;
      } else if (!entry.find("expect") && !entry.find("else")) {
        throw Error("an entry needs tool, run, say or expect");
      }
      describe(fork, entry);
    }
    close(fork);
  }

  Bank bank;
  std::string at;  ///< The pointer of the entry that is being read.

 private:
  /// An `else` runs on whatever made the expectation false, so there alone no return code is implied.
  static Guard complete(const Fork& fork) {
    auto guard = fork.guard;
    if ((fork.described || guard.negated.empty()) && !guard.has("return_code")) {
      guard.clauses.insert(guard.clauses.begin(), {"return_code", "0"});
    }
    return guard;
  }

  /// All has been said of a call: keeps that, and reads its `else`.
  void close(const Fork& fork) {
    if (fork.call != kRoot && fork.guard.negated.empty())
      bank.actions[fork.call].expectation = complete(fork);
    if (fork.otherwise.empty()) return;
    auto failed = complete(fork);
    auto negated = std::exchange(failed.negated, {});
    negated.push_back(std::move(failed));
    read(fork.otherwise, fork.otherwise_at, {.call = fork.call, .guard = {.negated = std::move(negated)}});
  }

  void describe(Fork& fork, const Fields& entry) const {
    const auto otherwise = entry.list("else");
    if (!entry.find("expect") && otherwise.empty()) return;
    if (entry.find("say")) throw Error("say has no result to expect anything of");
    fork.described = true;
    for (auto& clause : parse_guard(entry.find("expect").value_or("{}")).clauses) {
      if (fork.guard.has(clause.field)) throw Error("{} is expected twice of one call", clause.field);
      fork.guard.clauses.push_back(std::move(clause));
    }
    if (otherwise.empty()) return;
    if (!fork.otherwise.empty()) throw Error("one call has two else lists");
    fork.otherwise = otherwise;
    fork.otherwise_at = at + "/else";
  }

  [[nodiscard]] std::optional<Action> action_of(const Fields& entry) const {
    const bool tool = entry.find("tool").has_value();
    const bool run = entry.find("run").has_value();
    const bool say = entry.find("say").has_value();
    if (tool + run + say > 1) throw Error("an entry has only one of tool, run and say");
    if (tool) {
      return Action{.tool = entry.text("tool"),
                    .arguments = std::string(entry.find("args") ? entry.object("args") : "{}")};
    }
    if (entry.find("args")) throw Error("args goes only with tool");
    if (!run && !say) return std::nullopt;
    const std::string_view key = run ? "run" : "say";
    const auto text = entry.text(key);
    if (trim(text).empty()) throw Error("{} is empty", key);
    const auto under = [&](std::string_view name) {
      return JsonObjectText().raw(name, entry.raw(key)).finish();
    };
    if (say) return Action{.tool = "say", .arguments = under("text"), .say = text};
    if (shell_ == nullptr) throw Error("there is no shell tool for run");
    auto arguments = under(shell_->headline);
    // Some shell tools want a label for people beside the command.
    if (raw_member(shell_->spec.parameters, "required").contains(R"("description")")) {
      arguments = with_json_member(arguments, "description", entry.raw(key));
    }
    return Action{.tool = shell_->spec.name, .arguments = std::move(arguments)};
  }

  const Tool* shell_;
};

}  // namespace

Bank parse_then(std::string_view list, const Tool* shell) {
  if (!list.starts_with('[')) throw Error("it must be a list");
  ThenReader reader(shell);
  try {
    reader.read(json_elements(list), "", {});
  } catch (const Error& error) {
    throw EntryError(reader.at, error.what());
  }
  return std::move(reader.bank);
}

}  // namespace foregone::harnessmm
