// Counts words: a tool for the model, and a listener that answers "count: TEXT" with no model at all.
#include <iterator>
#include <sstream>

#include "host/plugin/context.hpp"
#include "host/plugin/export.hpp"

namespace {

using namespace foregone;

std::string count_words(std::string_view text) {
  std::istringstream words{std::string(text)};
  return std::to_string(std::distance(std::istream_iterator<std::string>(words), {}));
}

Task<ToolResult> run_tool(ToolRun& run) {
  co_return ToolResult::success(count_words(text_at(run.parsed(), "text")));
}

Task<AssistantMessage> answer(std::string prefix, ModelRequest& request, Next<LlmStream> next) {
  const auto* prompt = std::get_if<UserMessage>(&request.conversation.entries().back());
  if (request.is_aside() || prompt == nullptr || !prompt->text.starts_with(prefix)) co_return co_await next();
  co_return AssistantMessage{.text = count_words(prompt->text.substr(prefix.size())),
                             .origin = std::string(AssistantMessage::kZeroModel),
                             .mark = "word-count"};
}

void apply(Context& context) {
  const auto* schema = R"({"type":"object","required":["text"],"properties":{"text":{"type":"string"}}})";
  context.add_tool({.spec = {"word_count", "Count the words in a text.", schema},
                    .effect = Effect::reads,
                    .headline = "text",
                    .run = run_tool});
  const std::string prefix(text_at(context.config(), "prefix"));
  context.on<LlmStream>(std::bind_front(answer, prefix), LlmStream::kFastPath);
}

const Plugin& describe() {
  static const Plugin plugin{
      .id = "word-count",
      .summary = "Counts words",
      .config_schema = R"({"properties":{"prefix":{"type":"string","minLength":1,"default":"count:"}}})",
      .apply = apply};
  return plugin;
}

}  // namespace

FOREGONE_EXPORT_PLUGIN(describe)
