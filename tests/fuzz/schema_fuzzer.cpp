// The input's first line is a schema, and each further line an instance.
#include <fmt/format.h>
#include <string>

#include "fuzzer.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/schema/schema.hpp"

namespace foregone::fuzz {

void try_input(std::string_view input) {
  const auto text = take_line(input);
  const Schema schema{std::string(text)};
  const Schema opposite(fmt::format(R"({{"not":{}}})", text));
  // References and dialects would mean something else further down.
  const bool movable = !text.contains('$') && !text.contains("\\u");
  for (const auto instance : lines_of(input)) {
    const auto verdict = schema.check(instance);
    require(verdict.valid() == verdict.reason.empty(), "all but a valid verdict has a reason");
    require(is_utf8(verdict.reason) && !verdict.reason.contains('\n'), "a reason is one line of UTF-8");
    if (!check_json(instance, DuplicateKeys::refuse)) {
      require(!verdict.valid(), "only JSON is valid");
    } else if (movable && verdict.kind != SchemaVerdict::Kind::cannot_check) {
      require(opposite.check(compact_json(instance)).kind != verdict.kind, "`not` turns a verdict round");
    }
  }
}

}  // namespace foregone::fuzz
