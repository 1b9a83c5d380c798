#include "commands.hpp"

#include <unistd.h>

#include "host/agent/front_end.hpp"
#include "host/base/console.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/process/line_reader.hpp"
#include "host/services/detectors.hpp"
#include "host/session/cost.hpp"
#include "host/session/entry_json.hpp"
#include "learned/document.hpp"

namespace foregone::fast_path {
namespace {

using Tier = Detector::Tier;
constexpr std::size_t kLongestLine = std::size_t{16} << 20U;

Detectors& detectors_of(Invocation& invocation) {
  return invocation.host().get<Detectors>();
}

Detector named(Invocation& invocation) {
  const auto name = invocation.value("NAME");
  if (auto detector = detectors_of(invocation).find(name)) return std::move(*detector);
  throw UsageError("there is no detector named \"{}\": see `foregone detectors list`", one_line(name, 60));
}

std::string described(const Detector& detector) {
  auto text = fmt::format("{} ({})", detector.name, tier_name(detector.tier));
  if (detector.tier == Tier::built_in) return text;
  text += fmt::format(", {}\n", counted(detector.hits, "hit"));
  if (!detector.set_aside.empty()) text += fmt::format("Set aside: {}\n", detector.set_aside);
  if (detector.source.empty()) return text;
  text +=
      fmt::format("{}\n\nTrigger: {}\n\n{}\nTests:", detector.description, detector.trigger, detector.source);
  for (const auto& test : detector.tests)
    text += fmt::format("\n  {}  ->  {}", test.prompt, test.value.value_or("(declined)"));
  return text;
}

std::string detection_json(const std::optional<Detection>& found) {
  if (!found) return "null";
  return JsonObjectText()
      .text("detector", found->detector)
      .text("value", found->value)
      .text("answer", found->answer)
      .finish();
}

Task<ExitCode> list(Invocation& invocation) {
  auto& detectors = detectors_of(invocation);
  std::vector<std::vector<std::string>> rows{{"NAME", "TIER", "HITS", "ABOUT"}};
  for (const auto& one : detectors.list()) {
    if (invocation.json()) console::json_line(detectors.json(one));
    rows.push_back({one.name, std::string(tier_name(one.tier)),
                    one.tier == Tier::built_in ? "-" : std::to_string(one.hits),
                    one_line(one.set_aside.empty() ? one.description : "set aside: " + one.set_aside, 100)});
  }
  if (!invocation.json()) console::table(rows);
  co_return ExitCode::done;
}

Task<ExitCode> show(Invocation& invocation) {
  const auto detector = named(invocation);
  if (invocation.json()) {
    console::json_line(info_json(detector));
  } else {
    console::out_line(described(detector));
  }
  co_return ExitCode::done;
}

Task<ExitCode> test(Invocation& invocation) {
  auto& detectors = detectors_of(invocation);
  auto names = invocation.values("NAME");
  if (names.empty()) {
    for (const auto& one : detectors.list()) {
      if (one.tier != Tier::built_in) names.push_back(one.name);
    }
    if (names.empty()) console::err("There are no learned detectors to test.");
  }
  auto code = ExitCode::done;
  for (const auto& name : names) {
    const auto checked = co_await detectors.test(name);
    if (!checked) code = ExitCode::failed;
    if (invocation.json()) {
      JsonObjectText line;
      line.text("name", name).flag("passed", checked.has_value());
      if (!checked) line.text("reason", checked.error());
      console::json_line(line.finish());
    } else {
      console::out("{} {}", name, checked ? "passes." : "fails: " + checked.error());
    }
  }
  co_return code;
}

Task<ExitCode> erase(Invocation& invocation) {
  const auto name = invocation.value("NAME");
  detectors_of(invocation).erase(name);
  if (invocation.json()) {
    console::json_line(JsonObjectText().text("deleted", name).finish());
  } else {
    console::out("Deleted the detector {}.", name);
  }
  co_return ExitCode::done;
}

Task<ExitCode> promote(Invocation& invocation) {
  const auto detector = named(invocation);
  if (detector.tier == Tier::candidate) {
    console::err_line(described(detector));
    if (!invocation.has("--yes") && !console::confirm("Move it into this workspace's .foregone/detectors/?"))
      throw Error("{} was not promoted: say yes at a terminal, or pass --yes", detector.name);
  }
  const auto file = co_await detectors_of(invocation).promote(detector.name);
  if (invocation.json()) {
    console::json_line(
        JsonObjectText().text("promoted", detector.name).text("path", valid_utf8(file)).finish());
  } else {
    console::out("Promoted to {}. Commit it; others then run `foregone trust`.", file);
  }
  co_return ExitCode::done;
}

Task<ExitCode> learn(Invocation& invocation) {
  auto prompt = co_await read_prompt(invocation, "PROMPT");
  // The session only records what the lesson cost: it is no conversation to list or resume.
  Agent agent(invocation.host(), {.owner = "detectors"});
  const auto learnt = co_await detectors_of(invocation).learn(agent, std::move(prompt));
  const auto [usage, requests, substitutions] = cost_of(agent.conversation());
  const auto cost =
      fmt::format("{}, {} tokens in, {} out", counted(requests, "model request"), usage.input, usage.output);
  if (!learnt) throw Error("no detector was saved: {} ({})", learnt.error(), cost);
  if (invocation.json()) {
    console::json_line(JsonObjectText()
                           .raw("detection", detection_json(*learnt))
                           .integer("model_requests", requests)
                           .raw("usage", usage_json(usage))
                           .finish());
  } else {
    console::out_line(learnt->answer);
    console::err("Learned the detector {} ({}).", learnt->detector, cost);
  }
  co_return ExitCode::done;
}

Task<bool> try_one(Invocation& invocation, std::string prompt) {
  const auto found = co_await detectors_of(invocation).try_prompt(std::move(prompt));
  if (invocation.json()) {
    console::json_line(detection_json(found));
  } else {
    console::out_line(found ? fmt::format("{}: {}", found->detector, found->answer)
                            : "declined: a model would answer");
  }
  co_return found.has_value();
}

std::string prompt_in(std::string_view line, std::size_t number) {
  const auto fields = parse_json_object(line);
  const auto* prompt = fields ? fields->if_contains("prompt") : nullptr;
  if (prompt == nullptr || !prompt->is_string())
    throw UsageError("line {} of the input is not {{\"prompt\":\"...\"}}", number);
  return std::string(prompt->get_string());
}

Task<ExitCode> try_prompts(Invocation& invocation) {
  if (invocation.has("PROMPT")) {
    auto prompt = co_await read_prompt(invocation, "PROMPT");
    co_return co_await try_one(invocation, std::move(prompt)) ? ExitCode::done : ExitCode::failed;
  }
  LineReader lines(STDIN_FILENO, kLongestLine);
  for (std::size_t number = 1; !console::output_lost(); ++number) {
    const auto raw = co_await lines.next();
    if (!raw) break;
    if (raw->size() > kLongestLine) throw UsageError("line {} of the input is over 16 MiB", number);
    const auto line = trim(without_bom(*raw));
    if (!line.empty())
      co_await try_one(invocation, invocation.json() ? prompt_in(line, number) : valid_utf8(line));
  }
  co_return ExitCode::done;
}

}  // namespace

std::vector<Command> commands() {
  constexpr Option kName{"NAME", "A detector's name", Option::Kind::value, true};
  return {
      {.name = "detectors list", .summary = "List what answers prompts without a model", .run = list},
      {.name = "detectors show",
       .summary = "Print a detector's source, tests and hits",
       .options = {kName},
       .run = show},
      {.name = "detectors try",
       .summary = "See what the fast path makes of a prompt, with no model and no session",
       .options = {{"PROMPT", "Without one, each line of stdin; with --json, each is {\"prompt\":...}",
                    Option::Kind::list}},
       .run = try_prompts},
      {.name = "detectors learn",
       .summary = "Have the model write a detector for prompts like this one",
       .options = {{"PROMPT", "An example; - reads it from stdin", Option::Kind::list, true}},
       .runs_turns = true,
       .run = learn},
      {.name = "detectors test",
       .summary = "Run learned detectors' checks again",
       .options = {{"NAME", "Which ones (default: all)", Option::Kind::list}},
       .run = test},
      {.name = "detectors delete",
       .summary = "Delete a learned detector, so that the model answers again",
       .options = {kName},
       .run = erase},
      {.name = "detectors promote",
       .summary = "Move a candidate into the workspace, to be committed and shared",
       .options = {kName, {"--yes", "Do not ask", Option::Kind::flag}},
       .run = promote},
  };
}

}  // namespace foregone::fast_path
