#include "host/schema/schema.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "host/base/json.hpp"

using namespace foregone;

namespace {

/// "valid", "cannot check", or the pointer and reason of the fault.
std::string judge(std::string schema, std::string_view instance) {
  const auto verdict = Schema(std::move(schema)).check(instance);
  if (verdict.invalid()) return fmt::format("#{} {}", verdict.pointer, verdict.reason);
  return verdict.valid() ? "valid" : "cannot check";
}

bool refuses(std::string schema, std::string_view instance) {
  return Schema(std::move(schema)).check(instance).invalid();
}

std::string match(std::string_view pattern, std::string_view text) {
  const auto verdict = judge(json_text(json::object{{"pattern", pattern}}), json_text(json::string(text)));
  return verdict.starts_with('#') ? "refused" : verdict;
}

std::string repeated(std::string_view text, int count) {
  return fmt::to_string(fmt::join(std::vector(count, text), ""));
}

}  // namespace

TEST_CASE("a fault is named in plain words, at its exact place") {
  const std::string schema =
      R"({"type":"object","required":["path"],"additionalProperties":false,"properties":{
    "path":{"type":"string","minLength":1},"mode":{"enum":["fast","safe"]},
    "a/b":{"items":{"properties":{"n":{"type":"integer","maximum":5}}}},
    "env":{"propertyNames":{"pattern":"^[A-Z]+$"},"additionalProperties":{"type":"string"}}}})";
  CHECK(judge(schema, R"({"path":"x","mode":"safe"})") == "valid");
  CHECK(judge(schema, "{}") == R"(# lacks the required key "path")");
  CHECK(judge(schema, "[]") == "# must be an object, not an array");
  CHECK(judge(schema, R"({"path":1.50})") == "#/path path: must be a string, not 1.50");
  CHECK(judge(schema, R"({"path":""})") == "#/path path: must have at least 1 character, not 0");
  CHECK(judge(schema, R"({"file":"x"})") ==
        R"(#/file unknown key "file"; the keys are path, mode, a/b, env)");
  CHECK(judge(schema, R"({"mode":"x"})") == R"(#/mode mode: must be one of "fast", "safe", not "x")");
  CHECK(judge(schema, R"({"a/b":[{},{"n":6}]})") == "#/a~1b/1/n a/b[1].n: must be at most 5");
  CHECK(judge(schema, R"({"env":{"A":1,"B":"x"}})") == "#/env/A env.A: must be a string, not 1");
  CHECK(judge(schema, R"({"env":{"a":"x"}})") ==
        R"(#/env/a env: the key "a" must match the pattern ^[A-Z]+$)");
  CHECK(judge(schema, R"({"path":1,"path":"x"})") == R"(# the key "path" appears twice)");
}

TEST_CASE("a union is explained by the branch that was meant") {
  const std::string optional = R"({"anyOf":[{"type":"string","maxLength":1},{"type":"null"}]})";
  CHECK(judge(optional, "5") == "# must be a string or null, not 5");
  CHECK(judge(optional, R"("ab")") == "# must have at most 1 character, not 2");
  const std::string tagged = R"({"oneOf":[{"properties":{"kind":{"const":"cat"}},"required":["lives"]},
                                          {"properties":{"kind":{"const":"dog"}},"required":["bark"]}]})";
  CHECK(judge(tagged, R"({"kind":"dog"})") == R"(# lacks the required key "bark")");
  CHECK(judge(tagged, R"({"kind":"eel"})") == R"(#/kind kind: must be "cat" or "dog", not "eel")");
}

TEST_CASE("numbers are judged as they were written") {
  for (const auto* whole : {"1.0", "-0.0", "1e400", "12.5e1", "123456789012345678901234567890"}) {
    CHECK(judge(R"({"type":"integer"})", whole) == "valid");
  }
  CHECK(refuses(R"({"type":"integer"})", "1.0000000000000000001"));
  CHECK(refuses(R"({"type":"integer"})", "1e-400"));
  CHECK(refuses(R"({"maximum":9007199254740992})", "9007199254740993"));
  CHECK(refuses(R"({"const":9007199254740992.0})", "9007199254740993"));
  CHECK(refuses(R"({"maximum":1e399})", "1e400"));
  CHECK(refuses(R"({"minimum":-0.1})", "-0.10000000000000000001"));
  CHECK(refuses(R"({"uniqueItems":true})", R"([{"a":1,"b":2},{"b":2.0,"a":10e-1}])"));
  CHECK(refuses(R"({"multipleOf":3})", "1e400"));
  CHECK(refuses(R"({"multipleOf":0.1})", "0.30000000000000004"));
  CHECK(judge(R"({"multipleOf":0.01})", "19.99") == "valid");
  CHECK(judge(R"({"multipleOf":1024})", "1e400") == "valid");
  CHECK(judge(R"({"exclusiveMinimum":0})", "1e-400") == "valid");
  CHECK(judge(R"({"enum":[[1.5]]})", "[15e-1]") == "valid");
}

TEST_CASE("a NUL does not end a string") {
  CHECK(refuses(R"({"maxLength":1})", R"("a\u0000b")"));
  CHECK(refuses(R"({"const":"a"})", R"("a\u0000b")"));
  CHECK(judge(R"({"required":["a\u0000b"]})", R"({"a":1})") == "cannot check");
  CHECK(judge(R"({"properties":{"a\u0000b":false}})", R"({"a\u0000b":1})") == "cannot check");
}

TEST_CASE("patterns mean what they mean in ECMAScript") {
  CHECK(match(R"(^\S+$)", "a\u00a0b") == "refused");
  CHECK(match(R"(^[\s\S]\s$)", "\n\u2003") == "valid");
  CHECK(match("^.$", "\r") == "refused");
  CHECK(match("^a$", "a\n") == "refused");
  CHECK(match(R"(^(?<word>[\u4e00-\u9fff]+)\/[^]$)", "汉字/\n") == "valid");
  CHECK(match("^[[:alpha:]]$", "b") == "refused");
  const auto* email =
      R"(^(?!\.)(?!.*\.\.)([A-Za-z0-9_'+\-\.]*)[A-Za-z0-9_+-]@([A-Za-z0-9\-]+\.)+[A-Za-z]{2,}$)";
  CHECK(match(email, "a.b@example.org") == "valid");
  CHECK(match(email, "a..b@example.org") == "refused");
  for (const auto* beyond : {R"((a)\1)", "a(?=b)", "(?<!a)b", "^(?!a)b|a", "^(?!a)?a", "(", "a)"}) {
    CHECK(match(beyond, "a") == "cannot check");
  }
  CHECK(match("^(a+)+$", std::string(1'000'000, 'a') + "b") == "refused");
  CHECK(match("a.{1000}b", std::string(1'000'000, 'a')) == "cannot check");
}

TEST_CASE("schemas as pydantic and zod write them are checked") {
  const std::string schema = R"({"$defs":{"Node":{"type":"object","properties":{
    "at":{"type":"array","prefixItems":[{"type":"number"},{"type":"string","format":"date"}],"items":false},
    "next":{"anyOf":[{"$ref":"#/$defs/Node"},{"type":"null"}],"default":null}}}},
    "properties":{"head":{"$ref":"#/$defs/Node","required":["at"]}}})";
  CHECK(judge(schema, R"({"head":{"at":[1,"soon"],"next":{"next":null}}})") == "valid");
  CHECK(judge(schema, R"({"head":{}})") == R"(#/head head: lacks the required key "at")");
  CHECK(judge(schema, R"({"head":{"next":{"at":[1,"x",2]}}})") ==
        "#/head/next/at/2 head.next.at[2]: is not allowed here");
}

TEST_CASE("a schema that is broken or beyond the validator accepts nothing") {
  for (const auto* schema :
       {"{", "5", R"({"type":"text"})", R"({"required":true})", R"({"minimum":"1"})", R"({"multipleOf":0})",
        R"({"anyOf":[]})", R"({"$ref":"#/nowhere"})", R"({"$ref":"https://example.org/s.json"})",
        R"({"unevaluatedProperties":false})", R"({"$schema":"https://example.org/dialect"})"}) {
    CHECK_MESSAGE(judge(schema, "{}") == "cannot check", std::string(schema));
  }
}

TEST_CASE("endless, exponential and deep checks end") {
  CHECK(judge(R"({"$ref":"#"})", "1") == "cannot check");
  CHECK(judge(R"({"not":{"not":{"allOf":[{"if":{"not":{"$ref":"#"}}}]}}})", "1") == "cannot check");
  std::string doubling;
  for (int level = 0; level < 60; ++level) {
    doubling += fmt::format(R"("{0}":{{"allOf":[{{"$ref":"#/$defs/{1}"}},{{"$ref":"#/$defs/{1}"}}]}},)",
                            level, level + 1);
  }
  CHECK(judge(R"({"$ref":"#/$defs/0","$defs":{)" + doubling + R"("60":true}})", "1") == "cannot check");
  const std::string tree = R"({"anyOf":[{"type":"integer"},{"type":"array","items":{"$ref":"#"}}]})";
  CHECK(judge(tree, repeated("[", 120) + "1" + repeated("]", 120)) == "valid");
  CHECK(refuses(tree, repeated("[", 100'000) + repeated("]", 100'000)));
}
