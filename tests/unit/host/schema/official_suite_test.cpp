// Runs the required tests of json-schema-org/JSON-Schema-Test-Suite, if FOREGONE_SCHEMA_SUITE names a clone.
#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>

#include "host/base/file.hpp"
#include "host/base/json_text.hpp"
#include "host/schema/schema.hpp"

using namespace foregone;

namespace {

const char* const kSuite = std::getenv("FOREGONE_SCHEMA_SUITE");

struct Tally {
  int right = 0;
  int cannot_check = 0;
  int wrong = 0;
};

void run_group(std::string_view group, std::string_view dialect, Tally& tally) {
  std::string text(json_member(group, "schema").value());
  if (text.starts_with('{') && !json_member(text, "$schema"))
    text = with_json_member(text, "$schema", dialect);
  const Schema schema(text);
  for (const auto test : json_elements(json_member(group, "tests").value())) {
    const auto verdict = schema.check(json_member(test, "data").value());
    if (verdict.kind == SchemaVerdict::Kind::cannot_check) {
      ++tally.cannot_check;
    } else if (verdict.valid() == (json_member(test, "valid") == "true")) {
      ++tally.right;
    } else {
      ++tally.wrong;
      FAIL_CHECK(compact_json(text), " is wrong about ", compact_json(test));
    }
  }
}

void run_draft(const std::string& folder, std::string_view dialect) {
  Tally tally;
  for (const auto& file :
       std::filesystem::directory_iterator(std::filesystem::path(kSuite) / "tests" / folder)) {
    if (!file.is_regular_file()) continue;
    const auto groups = or_throw(read_file(file.path(), file.file_size()));
    for (const auto group : json_elements(groups)) run_group(group, dialect, tally);
  }
  CHECK(tally.right > 0);
  fmt::print("{}: {} right, {} cannot be checked, {} wrong\n", folder, tally.right, tally.cannot_check,
             tally.wrong);
}

}  // namespace

TEST_CASE("no verdict on the official JSON Schema suite is wrong" * doctest::skip(kSuite == nullptr)) {
  run_draft("draft7", R"("http://json-schema.org/draft-07/schema#")");
  run_draft("draft2020-12", R"("https://json-schema.org/draft/2020-12/schema")");
}
