#include "host/cli/command_line.hpp"

#include <CLI/CLI.hpp>

#include "host/base/console.hpp"
#include "host/base/text.hpp"
#include "host/base/version.hpp"
#include "host/plugin/row_schema.hpp"

namespace foregone {
namespace {

constexpr std::string_view kDefaultCommand = "chat";

/// The last spelling of an option such as `-m,--model`.
std::string long_name(std::string_view name) {
  return std::string(split(name, ',').back());
}

void add_option(CLI::App& app, const Option& option, std::string_view value_name) {
  const std::string name(option.name);
  const std::string help(option.help);
  if (option.kind == Option::Kind::flag) {
    app.add_flag(name, help);
    return;
  }
  auto* added = app.add_option(name, CLI::callback_t(), help)->required(option.required);
  const bool positional = !name.starts_with('-');
  if (!positional) added->type_name(std::string(value_name))->take_all();
  if (positional && option.kind == Option::Kind::list) added->expected(1, -1)->allow_extra_args()->take_all();
}

/// Adds the command, and its group if it is the first in one. Returns the command's own parser.
CLI::App* add_command(CLI::App& root, const Command& command, std::map<std::string, CLI::App*>& groups) {
  const auto words = split(command.name, ' ');
  auto* parent = &root;
  if (words.size() > 1) {
    auto& group = groups[std::string(words.front())];
    if (group == nullptr) group = root.add_subcommand(std::string(words.front()))->require_subcommand(1);
    const auto before = group->get_description();
    if (command.listed)
      group->description(fmt::format("{}{}{}", before, before.empty() ? "" : " | ", words.back()));
    parent = group;
  }
  auto* parser = parent->add_subcommand(std::string(words.back()), std::string(command.summary));
  return command.listed ? parser : parser->group("");
}

std::vector<Setting> flag_settings(const Invocation::Arguments& given,
                                   std::span<const Plugin* const> plugins) {
  std::vector<Setting> settings;
  for (const auto* plugin : plugins) {
    for (const auto& flag : plugin->flags) {
      const auto add = [&](const std::vector<std::string>& words, std::string origin) {
        auto value = flag.value_name.empty() ? json::value(flag.switched)
                                             : config_value_from_words(*plugin, flag.key, words);
        settings.push_back(
            {std::string(plugin->id), std::string(flag.key), std::move(value), std::move(origin)});
      };
      if (const auto found = given.find(long_name(flag.name)); found != given.end()) {
        add(found->second, found->first);
      } else if (flag.variable != nullptr && !environment(flag.variable).empty()) {
        add({std::string(environment(flag.variable))}, flag.variable);
      }
    }
  }
  return settings;
}

CommandLine read_parsed(const Command& command, const CLI::App& parser, std::vector<const Plugin*> plugins) {
  CommandLine line{.command = command};
  for (const auto* option : parser.get_options()) {
    if (option->count() > 0) line.arguments[option->get_name()] = option->results();
  }
  const auto values = [&](std::string_view name) {
    const auto found = line.arguments.find(name);
    return found != line.arguments.end() ? found->second : std::vector<std::string>();
  };
  for (const auto& folder : values("-C")) line.options.workspace /= folder;
  for (const auto& patch : values("--patch")) line.options.patches.push_back(fs::absolute(patch));
  for (const auto& url : values("--base-url")) line.options.base_url = url;
  line.options.settings = flag_settings(line.arguments, plugins);
  line.options.home = std::make_shared<Home>(Home::default_folder());
  line.options.plugins = std::move(plugins);
  return line;
}

/// Puts the default command before words that name none, and refuses one that does not exist.
void choose_command(std::vector<std::string>& words, std::span<const Command> commands) {
  const auto exists = [&](std::string_view word) {
    return std::ranges::any_of(commands,
                               [&](const Command& one) { return split(one.name, ' ').front() == word; });
  };
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const auto first = words.empty() ? "" : words.front();
  if (first == "-h" || first == "--help" || first == "--version") return;
  if (first.empty() || first.starts_with('-')) {
    if (const auto late = std::ranges::find_if(words, exists); late != words.end()) {
      throw UsageError("options go after the command: foregone {} {} ...", *late, first);
    }
    words.emplace(words.begin(), exists(kDefaultCommand) ? kDefaultCommand : "--help");
  } else if (!exists(first)) {
    throw UsageError("there is no command \"{}\": see `foregone --help`, or give a task to `foregone run`",
                     one_line(first, 40));
  }
}

}  // namespace

std::vector<CommandOption> options_of(const Command& command, std::span<const Plugin* const> plugins) {
  std::vector<CommandOption> options;
  for (const auto& option : command.options) options.push_back({option, "VALUE"});
  if (command.runs_turns) {
    for (const auto* plugin : plugins) {
      for (const auto& flag : plugin->flags) {
        const auto kind = flag.value_name.empty() ? Option::Kind::flag : Option::Kind::value;
        options.push_back({{flag.name, flag.help, kind}, flag.value_name, plugin, flag.key});
      }
    }
    options.push_back({{"--base-url", "Another address for the model's provider"}, "URL"});
  }
  options.push_back({{"-C", "The workspace (default: the current folder)"}, "DIR"});
  options.push_back({{"--patch", "One more layer of configuration"}, "FILE"});
  options.push_back({{"--json", "Print JSON", Option::Kind::flag}, ""});
  return options;
}

std::optional<CommandLine> parse_command_line(std::vector<std::string> words,
                                              std::span<const Command> commands,
                                              std::vector<const Plugin*> plugins) {
  choose_command(words, commands);
  const auto first = words.front();
  CLI::App root("An agent host that never pays a model for a foregone conclusion.", "foregone");
  root.set_version_flag("--version", fmt::format("foregone {}", version()));
  std::map<std::string, CLI::App*> groups;
  std::vector<std::pair<const Command*, CLI::App*>> parsers;
  for (const auto& command : commands) {
    const bool chosen = split(command.name, ' ').front() == first;
    if (!chosen && !first.starts_with('-')) continue;
    parsers.emplace_back(&command, add_command(root, command, groups));
    if (!chosen) continue;
    for (const auto& one : options_of(command, plugins))
      add_option(*parsers.back().second, one.option, one.value_name);
  }

  try {
    std::ranges::reverse(words);
    root.parse(words);
  } catch (const CLI::CallForHelp&) {
    console::out_line(trim(root.help()));
    return std::nullopt;
  } catch (const CLI::CallForVersion& asked) {
    console::out_line(asked.what());
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    if (groups.contains(first) && groups[first]->get_subcommands().empty()) {
      throw UsageError("`foregone {}` takes one of: {}", first, groups[first]->get_description());
    }
    throw UsageError("{}: see `foregone {} --help`", error.what(), first);
  }
  const auto parsed = std::ranges::find_if(parsers, [](const auto& one) { return one.second->parsed(); });
  return read_parsed(*parsed->first, *parsed->second, std::move(plugins));
}

}  // namespace foregone
