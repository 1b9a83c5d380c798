#include "commands.hpp"

#include "host/base/console.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "run.hpp"
#include "shelf.hpp"
#include "test_runner.hpp"

namespace foregone::routines {
namespace {

constexpr std::size_t kColumnBytes = 160;

/// A file as it is, trusted or not.
struct Listing {
  Listing(const Shelf& shelf, const fs::path& file)
      : name(valid_utf8(file.stem().string())),
        path(valid_utf8(file.string())),
        trusted(shelf.is_trusted(file)) {
    const auto text = read_routine_file(file);
    routine = text ? parse_routine(*text, name, path) : std::unexpected(valid_utf8(text.error()));
  }

  [[nodiscard]] std::string json() const {
    JsonObjectText out;
    out.text("name", name).text("path", path).flag("trusted", trusted);
    if (!routine) return out.text("problem", valid_utf8(routine.error())).finish();
    return out.text("description", routine->description).raw("steps", routine->steps).finish();
  }

  std::string name;
  std::string path;
  bool trusted;
  Result<Routine> routine;
};

Task<ExitCode> list(Invocation& invocation) {
  const Shelf shelf(invocation.host());
  std::vector<std::vector<std::string>> rows{{"NAME", "TRUSTED", "DESCRIPTION"}};
  for (const auto& file : shelf.files()) {
    const Listing one(shelf, file);
    if (invocation.json()) console::json_line(one.json());
    const auto words = one.routine ? one.routine->description : "broken: " + one.routine.error();
    rows.push_back({one.name, one.trusted ? "yes" : "no", one_line(words, kColumnBytes)});
  }
  if (invocation.json()) co_return ExitCode::done;
  if (rows.size() > 1) {
    console::table(rows);
  } else {
    console::err(
        "There are no routines in .foregone/routines/ yet: write one, or see `foregone routines save`.");
  }
  co_return ExitCode::done;
}

Task<ExitCode> show(Invocation& invocation) {
  const Shelf shelf(invocation.host());
  const auto file = shelf.file_of(invocation.value("NAME"));
  const Listing one(shelf, file);
  if (invocation.json()) {
    console::json_line(one.json());
  } else {
    console::err("{} ({})", one.path, one.trusted ? "trusted" : "not trusted");
    console::out_line(trim(without_bom(or_throw(read_routine_file(file)))));
  }
  co_return ExitCode::done;
}

Task<ExitCode> erase(Invocation& invocation) {
  const Shelf shelf(invocation.host());
  const auto file = shelf.file_of(invocation.value("NAME"));
  const Listing one(shelf, file);
  shelf.remove(file);
  if (invocation.json()) {
    console::json_line(one.json());
  } else {
    console::out("Deleted {}.", one.path);
  }
  co_return ExitCode::done;
}

Task<ExitCode> save(Invocation& invocation) {
  auto& host = invocation.host();
  const auto session = host.sessions().resolve(invocation.value("SESSION"), host.workspace());
  const auto chains = host.get<RoutineEngine>().certified_chains(session.id);
  if (chains.empty()) {
    throw Error(
        "session {} has no certified chain: no step that the model wrote in advance ran and met its "
        "expectation",
        session.id);
  }
  const auto number = invocation.integer("--chain", 1, std::ssize(chains)).value_or(std::ssize(chains));
  const auto& chain = chains[number - 1];
  const auto text = routine_yaml(session.title, chain.steps);
  if (!text) throw Error("chain {} of session {} cannot be saved: {}", number, session.id, text.error());
  const Shelf shelf(host);
  const Listing saved(shelf, shelf.add(invocation.value("NAME"), *text));
  if (chains.size() > 1)
    console::err("This is chain {} of {}; --chain chooses another.", number, chains.size());
  if (!chain.whole) console::err("It ends early: the steps that did not run, or did not pass, are left out.");
  if (invocation.json()) {
    console::json_line(saved.json());
  } else {
    console::out("Saved {} to {}. Review it, then run `foregone trust`.",
                 counted(json_elements(chain.steps).size(), "step"), saved.path);
  }
  co_return ExitCode::done;
}

}  // namespace

std::vector<Command> commands() {
  constexpr Option kName{"NAME", "The routine's name", Option::Kind::value, true};
  return {
      run_command(),
      test_command(),
      {.name = "routines save",
       .summary = "Write a session's certified chain to .foregone/routines/, for review",
       .options = {{"SESSION", "A session's id, a unique start of one, or `last`", Option::Kind::value, true},
                   kName,
                   {"--chain", "Which of the session's chains, from 1 (default: the latest)"}},
       .run = save},
      {.name = "routines list", .summary = "List the workspace's routines", .run = list},
      {.name = "routines show", .summary = "Print a routine", .options = {kName}, .run = show},
      {.name = "routines delete", .summary = "Delete a routine", .options = {kName}, .run = erase},
  };
}

}  // namespace foregone::routines
