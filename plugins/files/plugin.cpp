// The tools `read`, `write` and `edit`.
#include "host/plugin/context.hpp"
#include "operations.hpp"

namespace foregone::files {
namespace {

constexpr double kDefaultLines = 2000;

using Operation = ToolResult (*)(const FilePlace& place, std::string_view path,
                                 const json::object& arguments);

/// Models fill unused numbers with 0.
std::size_t positive_at(const json::object& arguments, std::string_view key, double otherwise) {
  constexpr double kMost = 1e15;
  const auto number = number_at(arguments, key).value_or(0);
  if (number < 0) throw Error("{} cannot be negative", key);
  return static_cast<std::size_t>(number >= 1 ? std::min(number, kMost) : otherwise);
}

ToolResult read(const FilePlace& place, std::string_view /*path*/, const json::object& arguments) {
  return read_lines(place, positive_at(arguments, "offset", 1),
                    positive_at(arguments, "limit", kDefaultLines));
}

ToolResult write(const FilePlace& place, std::string_view path, const json::object& arguments) {
  return write_whole(place, path, arguments.at("content").as_string());
}

ToolResult edit(const FilePlace& place, std::string_view path, const json::object& arguments) {
  return edit_in_place(place, path,
                       {arguments.at("old_string").as_string(), arguments.at("new_string").as_string(),
                        flag_at(arguments, "replace_all")});
}

Task<ToolResult> perform(Sandbox* sandbox, FileAccess access, Operation operation, ToolRun& run) {
  const auto arguments = run.parsed();
  const auto path = text_at(arguments, "path");
  const auto place = sandbox->locate(run.agent, path, access);
  ToolResult result;
  try {
    co_await offload([&] { result = operation(place, path, arguments); });
  } catch (const Error& error) {
    throw Error("cannot {} {}: {}", run.call.name, path, error.what());
  }
  co_return result;
}

void apply(Context& context) {
  auto* sandbox = &context.host().get<Sandbox>();
  const auto add = [&](ToolSpec spec, FileAccess access, Operation operation) {
    context.add_tool({.spec = std::move(spec),
                      .effect = access == FileAccess::read ? Effect::reads : Effect::changes_workspace,
                      .headline = "path",
                      .run = std::bind_front(perform, sandbox, access, operation),
                      .null_is_absent = true});
  };
  add({"read", "Read a text file: limit lines from line offset.", R"({"type":"object","properties":{
         "path":{"type":"string"},"offset":{"type":"integer"},"limit":{"type":"integer"}},"required":["path"]})"},
      FileAccess::read, read);
  add({"write", "Create or overwrite a file.", R"({"type":"object","properties":{
         "path":{"type":"string"},"content":{"type":"string"}},"required":["path","content"]})"},
      FileAccess::write, write);
  add({"edit", "Replace exact text that occurs once in a file.", R"({"type":"object","properties":{
         "path":{"type":"string"},"old_string":{"type":"string"},"new_string":{"type":"string"},
         "replace_all":{"type":"boolean"}},"required":["path","old_string","new_string"]})"},
      FileAccess::change, edit);
}

}  // namespace
}  // namespace foregone::files

namespace foregone {

const Plugin& files_plugin() {
  static const Plugin plugin{.id = "files",
                             .summary = "The read, write and edit tools",
                             .needs = {Sandbox::service_name},
                             .apply = files::apply};
  return plugin;
}

}  // namespace foregone
