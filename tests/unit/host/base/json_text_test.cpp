#include "host/base/json_text.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "host/base/json.hpp"
#include "host/base/text.hpp"

using namespace foregone;

TEST_CASE("removing a member leaves the text of the others as it was") {
  CHECK(with_json_member(R"({"a": 0.10, "then": [{"x": "}"}], "b": [1e400, "\\"]})", "then", std::nullopt) ==
        R"({"a":0.10,"b":[1e400, "\\"]})");
}

TEST_CASE("a repeated key is found at any depth and under any spelling") {
  const auto* text = R"({"list":[{"a":1,"\u0061":2}]})";
  CHECK(check_json(text));
  CHECK(check_json(text, DuplicateKeys::refuse).error() == "the key \"a\" appears twice");
  CHECK(check_json(R"({"a\nb":1,"a\nb":2})", DuplicateKeys::refuse).error() ==
        "the key \"a b\" appears twice");
  CHECK(check_json(R"({"a":{"a":1},"b":{"a":1}})", DuplicateKeys::refuse));
}

TEST_CASE("text that is cut off, goes on after its value or nests too deeply is not JSON") {
  CHECK_FALSE(check_json(R"({"a":"b)"));
  CHECK_FALSE(check_json("{} {}"));
  CHECK_FALSE(check_json(""));
  CHECK_FALSE(check_json(std::string(kMaxJsonDepth + 1, '[') + std::string(kMaxJsonDepth + 1, ']')));
}

TEST_CASE("escapes are judged and read as the full parser does it") {
  CHECK(rc::check([] {
    const auto piece = rc::gen::element<std::string>("\\", "\\\\", "\"", "\\\"", "n", "\\n", "\\/", "\\u00e9",
                                                     "\\ud83d", "\\ude00", "é", "\n", " ", "\xff");
    const auto pieces = *rc::gen::resize(5, rc::gen::container<std::vector<std::string>>(piece));
    const auto text = fmt::format(R"("{}")", fmt::join(pieces, ""));
    const auto parsed = parse_json(text);
    RC_ASSERT(check_json(text).has_value() == parsed.has_value());
    if (parsed) RC_ASSERT(json_string_value(text).value() == std::string(parsed->get_string()));
  }));
  CHECK_FALSE(check_json(R"([1,\n2])"));
}

TEST_CASE("a double is written in its shortest form") {
  CHECK(json_text(json::array{0.1, 75.0, -3}) == "[0.1,75,-3]");
}

TEST_CASE("any texts come back from an object as they went in") {
  CHECK(rc::check([](const std::vector<std::pair<std::string, std::string>>& pairs) {
    JsonObjectText object;
    for (const auto& [key, value] : pairs) object.text(valid_utf8(key), valid_utf8(value));
    const auto text = object.finish();
    RC_ASSERT(check_json(text).has_value());
    RC_ASSERT(compact_json(text) == text);
    const auto members = json_members(text);
    RC_ASSERT(members.size() == pairs.size());
    for (std::size_t at = 0; at < pairs.size(); ++at) {
      RC_ASSERT(members[at].key == valid_utf8(pairs[at].first));
      RC_ASSERT(json_string_value(members[at].value).value() == valid_utf8(pairs[at].second));
    }
  }));
}
