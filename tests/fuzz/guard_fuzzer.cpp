// The input's first line is a guard, and the rest is a command's output.
#include <optional>
#include <string>

#include "fuzzer.hpp"
#include "host/base/json.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "plugins/harnessmm/engine/guard.hpp"

namespace foregone::fuzz {
namespace {

using namespace harnessmm;

/// Boost.JSON rounds a long decimal in another way when it stands near the end of the text.
std::string as_library_reads(std::string_view text) {
  return json_text(parse_json(fmt::format("{}{:64}", text, "")).value());
}

std::optional<Guard> read(std::string_view text) {
  if (!check_json(text, DuplicateKeys::refuse)) return std::nullopt;
  const auto compact = compact_json(text);
  require(as_library_reads(compact) == as_library_reads(text), "compact JSON has the same value");
  try {
    return parse_certified_guard(compact);
  } catch (const Error&) {
    return std::nullopt;
  }
}

Truth negated(Truth truth) {
  if (truth == Truth::unknown) return truth;
  return truth == Truth::yes ? Truth::no : Truth::yes;
}

}  // namespace

void try_input(std::string_view input) {
  const auto guard = read(take_line(input));
  if (!guard) return;
  const Receipt whole{
      .return_code = input.size() % 2, .out = valid_utf8(input), .err = input.size() % 3 == 0 ? "!" : ""};
  const auto [truth, why] = judge(*guard, whole);
  require(why.empty() == (truth == Truth::yes) && is_utf8(why), "a guard that does not hold says why");
  require(judge(parse_certified_guard(guard_json(*guard)), whole).truth == truth,
          "a guard means the same in a certificate");
  require(judge({.negated = {*guard}}, whole).truth == negated(truth), "an else runs only on a proven no");

  auto cut = whole;
  cut.out = utf8_prefix(whole.out, whole.out.size() / 2);
  cut.err.clear();
  auto running = cut;
  cut.out_truncated = cut.err_truncated = running.running = true;
  for (const auto& part : {cut, running}) {
    const auto early = judge(*guard, part).truth;
    require(early == Truth::unknown || early == truth, "part of the output never proves more than all of it");
  }
}

}  // namespace foregone::fuzz
