// The input is tried as a line of the audit log. Then a line is made of it, and tampered with: its first line
// stands in a field, and the rest in the content.
#include <string>

#include "fuzzer.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "plugins/harnessmm/record/audit_line.hpp"

namespace foregone::fuzz {
namespace {

using namespace harnessmm;

bool follows(Link last, std::string_view line) {
  return follow(last, line).has_value();
}

void read(std::string_view text) {
  const auto line = AuditLine::split(text);
  if (!line) return require(!follows({}, text), "only an audit line joins the chain");
  const auto erased = line->without_content();
  const auto again = AuditLine::split(erased);
  require(again && again->head == line->head && again->hash == line->hash, "erasing leaves the head alone");
  require(!follows(line->previous(), text) || follows(line->previous(), erased), "erasing keeps the chain");
}

void write_and_tamper(std::string_view input) {
  const auto session = std::to_string(input.size());
  const auto fields = JsonObjectText().text("call_id", take_line(input)).text("session", session).finish();
  const auto content =
      is_json_object(input) ? compact_json(input) : JsonObjectText().text("detail", input).finish();
  Link last;
  auto text = seal_line(last, fields, content);
  require(is_json_object(text) && text.find('\n') == text.size() - 1, "a sealed line is one line of JSON");
  text.pop_back();
  Link reached;
  const auto line = follow(reached, text);
  require(line && reached.hash == last.hash, "a sealed line joins the chain");
  require(line->field("session") == session, "no text in one field passes for another field");
  require(!follows(last, text), "a line cannot stand twice");
  read(text);

  const auto place = std::hash<std::string>()(text) % text.size();
  require(!follows({}, text.substr(0, place)), "a cut line is found");
  text[place] ^= 1 << (input.size() % 7);
  require(!follows({}, text), "a changed byte is found");
}

}  // namespace

void try_input(std::string_view input) {
  read(input);
  write_and_tamper(valid_utf8(input));
}

}  // namespace foregone::fuzz
