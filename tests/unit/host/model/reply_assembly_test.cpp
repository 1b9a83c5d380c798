#include <doctest/doctest.h>

#include "host/model/chat_assembly.hpp"
#include "plugins/provider_anthropic/assembly.hpp"
#include "plugins/provider_responses/assembly.hpp"

namespace foregone {
namespace {

template <class Assembly>
Usage usage_after(std::string_view event) {
  Assembly assembly;
  assembly.take(event);
  return assembly.so_far().usage;
}

TEST_CASE("a token count that cannot be true is left out, on every wire") {
  for (const auto* count : {"-1", "9223372036854775807"}) {
    const auto usage =
        fmt::format(R"("usage":{{"prompt_tokens":{0},"input_tokens":{0},"cache_creation_input_tokens":{0},)"
                    R"("completion_tokens":2,"output_tokens":2}})",
                    count);
    const Usage expected{.output = 2};
    CHECK(usage_after<ChatAssembly>("{" + usage + "}") == expected);
    CHECK(usage_after<provider_anthropic::Assembly>(R"({"type":"message_delta",)" + usage + "}") == expected);
    CHECK(usage_after<provider_responses::Assembly>(R"({"type":"response.completed","response":{)" + usage +
                                                    "}}") == expected);
  }
}

}  // namespace
}  // namespace foregone
