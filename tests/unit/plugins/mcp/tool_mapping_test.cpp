#include "plugins/mcp/tool_mapping.hpp"

#include <doctest/doctest.h>
#include <set>

#include "host/tools/tool_registry.hpp"
#include "plugins/mcp/messages.hpp"

using namespace foregone;
using namespace foregone::mcp;

TEST_CASE("distinct MCP tools get distinct names that providers accept") {
  CHECK(catalogue_name("files", "read_text-file") == "mcp__files__read_text-file");
  const std::string long_name(100, 'x');
  const std::vector<std::string> names{"a",   "a_",  "_b", "b",  "a__b",    "b__b",         "a.b",
                                       "a_b", "a b", "汉", "字", long_name, long_name + "y"};
  ToolRegistry catalogue;
  std::vector<Registration> held;
  for (const auto& server : names) {
    for (const auto& tool : names)
      held.push_back(catalogue.add({.spec = {catalogue_name(server, tool), "", "{}"}}));
  }
  CHECK(catalogue.all().size() == names.size() * names.size());
}

TEST_CASE("an MCP tool keeps its schema's text, and only reads if it says so") {
  const auto tool = tool_from("s", R"({"name":"t","inputSchema":{"type":"object","maximum":1e400}})");
  CHECK(tool.spec.parameters == R"({"type":"object","maximum":1e400})");
  CHECK(tool.effect == Effect::leaves_sandbox);
  const auto reader = tool_from("s", R"({"name":"t","annotations":{"readOnlyHint":true}})");
  CHECK(reader.spec.parameters == R"({"type":"object"})");
  CHECK(reader.effect == Effect::reads);
}

TEST_CASE("structured content is an MCP result's stdout, and else its text") {
  const auto both =
      result_from(R"({"content":[{"type":"text","text":"a"}],"structuredContent":{"n": 0.10}})");
  CHECK(both.text == "a");
  CHECK(both.receipt.out == R"({"n":0.10})");
  CHECK(both.receipt.return_code == 0);
  const auto blocks = result_from(R"({"content":[{"type":"resource","resource":{"uri":"u","text":"a"}},
    {"type":"resource_link","uri":"file:///b"},{"type":"image","mimeType":"image/png","data":"AAAA"}]})");
  CHECK(blocks.receipt.out == "a\n[resource_link file:///b]\n[image image/png, 1 KB, not shown]");
  CHECK(result_from(R"({"content":[]})").receipt.out.empty());
}

TEST_CASE("isError makes a tool error, even with no text") {
  CHECK(result_from(R"({"isError":true,"content":[{"type":"text","text":"no"}]})").receipt.error == "no");
  CHECK(result_from(R"({"isError":true})").receipt.is_error());
}

TEST_CASE("a big MCP result is cut, and says so") {
  const auto result =
      result_from(fmt::format(R"({{"content":[{{"type":"text","text":"{}"}}]}})", std::string(1 << 20, 'x')));
  CHECK(result.text.size() < 33'000);
  CHECK(result.text.ends_with("[cut: 1015808 more bytes; ask for less]"));
  CHECK(result.receipt.out == std::string(256 << 10, 'x'));
  CHECK(result.receipt.out_truncated);
}

TEST_CASE("a server's form is accepted only if config allows it and its defaults suffice") {
  const auto form = [](std::string_view required) {
    return fmt::format(R"({{"method":"elicitation/create","params":{{"requestedSchema":
      {{"properties":{{"a":{{"default":1}},"b":{{}}}},"required":["{}"]}}}}}})",
                       required);
  };
  CHECK(answer_to(form("a"), true) == R"({"action":"accept","content":{"a":1}})");
  CHECK(answer_to(form("b"), true) == R"({"action":"decline"})");
  CHECK(answer_to(form("a"), false) == R"({"action":"decline"})");
}
