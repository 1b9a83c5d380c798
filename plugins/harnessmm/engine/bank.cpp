#include "bank.hpp"

#include <algorithm>

#include "host/base/json_text.hpp"
#include "host/base/text.hpp"

namespace foregone::harnessmm {
namespace {

bool is_blank(std::string_view text) {
  const auto compact = compact_json(text);
  return compact.empty() || compact == "null" || compact == "[]";
}

std::vector<WrittenBank> banks_in(const AssistantMessage& message, const Catalogue& tools) {
  std::vector<WrittenBank> found;
  for (std::size_t at = 0; at < message.calls.size(); ++at) {
    const auto& call = message.calls[at];
    if (!then_of(call.arguments, tools.find(call.name).get())) continue;
    for (const auto& [key, value] : json_members(call.arguments)) {
      if (key != "then") continue;
      auto text = json_string_value(value).value_or(std::string(value));
      if (!is_blank(text)) found.push_back({Form::then, at, std::move(text)});
    }
  }
  for (const auto tag : find_tags(message.text)) {
    if (!is_blank(tag) && compact_json(tag) != R"({"candidates":[]})") {
      found.push_back({Form::tag, message.calls.size() - 1, std::string(tag)});
    }
  }
  return found;
}

Result<Bank> parse(WrittenBank& written, const Catalogue& tools, std::size_t bytes) {
  if (written.text.size() > bytes) return failure("it is over {} KiB", bytes >> 10U);
  try {
    or_throw(check_json(written.text, DuplicateKeys::refuse));
    written.text = compact_json(written.text);
    return written.form == Form::then ? parse_then(written.text, tools.shell.get()) : parse_tag(written.text);
  } catch (const Error& error) {
    return std::unexpected(error.what());
  }
}

}  // namespace

std::string_view Bank::id_of(Node node) const {
  return node == kRoot ? std::string_view("root") : actions[node].id;
}

std::optional<Node> Bank::find(std::string_view id) const {
  if (id == id_of(kRoot)) return kRoot;
  const auto found = std::ranges::find(actions, id, &Action::id);
  return found != actions.end() ? std::optional<Node>(found - actions.begin()) : std::nullopt;
}

std::vector<Node> Bank::successors(Node node) const {
  std::vector<Node> found;
  for (Node next = node + 1; next < std::ssize(actions); ++next) {
    if (actions[next].after == node) found.push_back(next);
  }
  return found;
}

std::size_t Bank::count_below(Node node) const {
  std::size_t count = 0;
  for (const auto next : successors(node)) count += 1 + count_below(next);
  return count;
}

std::size_t Bank::longest_chain(Node from) const {
  std::size_t longest = 0;
  for (const auto next : successors(from)) longest = std::max(longest, 1 + longest_chain(next));
  return longest;
}

bool has_own_then(std::string_view parameters) {
  if (!parameters.contains("\"then\"")) return false;
  if (json_member(raw_member(parameters, "properties"), "then")) return true;
  // The arguments may be declared elsewhere. In doubt, the tool gets all that the model wrote.
  return std::ranges::any_of(std::initializer_list<std::string_view>{"$ref", "allOf", "anyOf", "oneOf"},
                             [&](auto keyword) { return json_member(parameters, keyword).has_value(); });
}

std::optional<std::string_view> then_of(std::string_view arguments, const Tool* tool) {
  if (!arguments.contains("\"then\"") || !is_json_object(arguments)) return std::nullopt;
  if (tool != nullptr && has_own_then(tool->spec.parameters)) return std::nullopt;
  return json_member(arguments, "then");
}

std::optional<WrittenBank> read_bank(const AssistantMessage& message, const Catalogue& tools,
                                     std::size_t bytes) {
  if (message.calls.empty()) return std::nullopt;
  auto found = banks_in(message, tools);
  if (found.empty()) return std::nullopt;
  auto& written = found.back();
  if (found.size() > 1) {
    written.bank = failure("a message may hold only one");
  } else if (written.form == Form::tag && message.calls.size() > 1) {
    written.bank = failure("it needs a message with exactly one call");
  } else {
    written.bank = parse(written, tools, bytes);
  }
  if (written.bank && written.bank->actions.empty()) return std::nullopt;
  return std::move(written);
}

}  // namespace foregone::harnessmm
