#include "approval.hpp"

#include <bit>

#include "host/base/json_text.hpp"
#include "host/base/registration.hpp"
#include "host/base/text.hpp"
#include "host/tools/tool.hpp"

namespace foregone::chat {
namespace {

/// `printable` would drop an escape sequence with the words inside it, and a shell would still run them.
std::string revealed(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto character =
        text.substr(0, std::max(1, std::countl_one(static_cast<unsigned char>(text.front()))));
    if (printable(character) == character) {
      shown += character;
    } else {
      for (const unsigned char byte : character) shown += fmt::format("\\x{:02x}", byte);
    }
    text.remove_prefix(character.size());
  }
  return shown;
}

/// What stands before each line of an argument, and its style.
Span margin_of(const std::string& key) {
  if (key == "command") return {Style::bold, "$ "};
  if (key == "old_string") return {Style::red, "- "};
  if (key == "new_string" || key == "content") return {Style::green, "+ "};
  return {Style::plain, one_line(revealed(key), std::string::npos) + ": "};
}

}  // namespace

std::vector<Span> argument_lines(std::string_view arguments) {
  std::vector<Span> lines;
  for (const auto& [key, value] : json_members(arguments)) {
    const auto margin = margin_of(key);
    const auto text = revealed(json_string_value(value).value_or(compact_json(value)));
    for (const auto line : lines_of(text.empty() ? "\n" : std::string_view(text)))
      lines.push_back({margin.style, margin.text + std::string(line)});
  }
  return lines;
}

std::optional<Approval> parse_answer(std::string_view typed, bool session_on_offer) {
  typed = trim(typed);
  const auto end = std::min(typed.find_first_of(" ,:"), typed.size());
  const auto word = ascii_lower(typed.substr(0, end));
  const auto rest = trim(typed.substr(std::min(end + 1, typed.size())));
  if (word == "n" || word == "no") return Approval{Approval::Choice::deny, std::string(rest)};
  // "yes, but ..." is no consent.
  if (!rest.empty()) return std::nullopt;
  if (word == "y" || word == "yes") return Approval{Approval::Choice::once};
  if (session_on_offer && (word == "s" || word == "a")) return Approval{Approval::Choice::session};
  return std::nullopt;
}

Task<Approval> ask_approval(Editor& editor, ApprovalRequest request) {
  const Registration afterwards([&] { editor.release_typed(); });
  co_await editor.hold_typed();
  draw_line(Style::yellow,
            fmt::format("  {} needs your approval: {}", request.run->call.name, revealed(request.why)));
  for (const auto& line : argument_lines(request.run->arguments))
    draw(fmt::format("  {} {}\n", styled(Style::yellow, "│"), styled(line.style, line.text)));

  const bool for_session = !request.grant.empty();
  while (true) {
    draw_line(Style::plain, "  y           allow once");
    if (for_session)
      draw_line(Style::plain, "  s           allow for this session: " + revealed(request.grant));
    draw_line(Style::plain, "  n [reason]  deny");
    const auto typed = co_await editor.read("  Allow?");
    if (!typed) co_return Approval{};
    if (auto approval = parse_answer(*typed, for_session)) co_return std::move(*approval);
  }
}

}  // namespace foregone::chat
