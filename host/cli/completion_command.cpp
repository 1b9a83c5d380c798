// The scripts in completions/ know no command: they ask `foregone completion next` what may follow.
#include <algorithm>

#include "host/base/console.hpp"
#include "host/base/embedded.hpp"
#include "host/base/text.hpp"
#include "host/cli/command_line.hpp"
#include "host/cli/commands.hpp"

namespace foregone {
namespace {

/// Words that may come next, each with its description.
using Candidates = std::map<std::string, std::string>;

/// The next word of each command whose name starts with `group`. A group is described by its members.
Candidates command_words(std::span<const Command> commands, std::string_view group) {
  Candidates candidates;
  for (const auto& command : commands) {
    if (!command.listed || !command.name.starts_with(group)) continue;
    const auto words = split(command.name.substr(group.size()), ' ');
    auto& help = candidates[std::string(words.front())];
    help += fmt::format("{}{}", help.empty() ? "" : " | ", words.size() > 1 ? words.back() : command.summary);
  }
  return candidates;
}

Candidates option_values(const CommandOption& taken) {
  if (taken.plugin == nullptr) return {};
  const auto schema = or_throw(parse_json_object(taken.plugin->config_schema));
  Candidates candidates;
  for (const auto& value : texts_at(object_at(object_at(schema, "properties"), taken.key), "enum"))
    candidates[value] = taken.value_name;
  return candidates;
}

Candidates arguments(std::span<const CommandOption> options, std::string_view previous,
                     std::string_view begun) {
  Candidates candidates;
  for (const auto& taken : options) {
    if (!taken.option.name.starts_with('-')) continue;
    for (const auto spelling : split(taken.option.name, ',')) {
      if (spelling == previous && taken.option.kind != Option::Kind::flag) return option_values(taken);
      candidates[std::string(spelling)] = taken.option.help;
    }
  }
  candidates["--help"] = "Describe this command";
  return begun.starts_with('-') ? candidates : Candidates();
}

/// `words` are the program's name, what follows it, and last the word that has been begun, if only as "".
Candidates candidates_after(std::span<const std::string_view> words, std::span<const Plugin* const> plugins) {
  const auto commands = all_commands(plugins);
  std::string typed;
  for (const auto word : words.subspan(1, words.size() - 2)) typed.append(word).append(" ");
  for (const auto& command : commands) {
    if (typed.starts_with(fmt::format("{} ", command.name)))
      return arguments(options_of(command, plugins), words[words.size() - 2], words.back());
  }
  if (typed.empty() && words.back().starts_with('-'))
    return {{"--help", "List the commands"}, {"--version", "Print the version"}};
  return command_words(commands, typed);
}

Task<ExitCode> print_candidates(Invocation& invocation) {
  const auto line = invocation.value("LINE");
  const auto words = split(line, ' ');
  if (words.size() < 2) co_return ExitCode::done;
  for (const auto& [word, help] : candidates_after(words, invocation.host_options().plugins)) {
    if (word.starts_with(words.back())) console::out("{}\t{}", word, help);
  }
  co_return ExitCode::done;
}

Task<ExitCode> print_script(std::string_view path) {
  console::out_line(trim(embedded(path)));
  co_return ExitCode::done;
}

}  // namespace

std::vector<Command> completion_commands() {
  return {
      {.name = "completion bash",
       .summary = "Print the completion script for bash",
       .run = [](Invocation&) { return print_script("completions/foregone.bash"); }},
      {.name = "completion zsh",
       .summary = "Print the completion script for zsh",
       .run = [](Invocation&) { return print_script("completions/foregone.zsh"); }},
      {.name = "completion fish",
       .summary = "Print the completion script for fish",
       .run = [](Invocation&) { return print_script("completions/foregone.fish"); }},
      {.name = "completion next",
       .summary = "Print the words that may follow a command line, as the scripts ask",
       .options = {{"LINE", "The words up to the cursor, with single spaces", Option::Kind::value, true}},
       .run = print_candidates,
       .listed = false},
  };
}

}  // namespace foregone
