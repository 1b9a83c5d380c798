// `foregone ab`: measures what reuse changes, on the user's own model and tasks.
#include <algorithm>
#include <cctype>

#include "host/base/console.hpp"
#include "host/base/number.hpp"
#include "host/base/text.hpp"
#include "results_folder.hpp"
#include "runner.hpp"
#include "tables.hpp"

namespace foregone::ab {
namespace {

constexpr std::int64_t kMostRepeats = 50;
constexpr int kMostErrorsInARow = 3;
constexpr std::size_t kLongestFolderName = 120;

std::optional<Prices> prices_from(const Invocation& invocation) {
  constexpr double kHighestPrice = 1e9;
  if (!invocation.has("--prices")) return std::nullopt;
  const auto text = invocation.value("--prices");
  const auto words = split(text, ',');
  std::vector<double> prices;
  for (const auto word : words) {
    const auto price = parse_number<double>(trim(word));
    if (price && *price >= 0 && *price <= kHighestPrice) prices.push_back(*price);
  }
  if (words.size() != 3 || prices.size() != 3) {
    throw UsageError(
        "--prices takes FRESH,CACHED,OUTPUT for a million tokens, such as 0.30,0.006,1.20, not \"{}\"", text);
  }
  return Prices{prices[0], prices[1], prices[2]};
}

fs::path out_folder(Invocation& invocation, const Suite& suite) {
  auto name = fmt::format("{}-{}", suite.name, invocation.host().models().default_model());
  std::ranges::replace_if(
      name, [](unsigned char byte) { return std::isalnum(byte) == 0 && byte != '.'; }, '-');
  const auto usual = invocation.host().workspace() / "ab-results" / name.substr(0, kLongestFolderName);
  auto folder = fs::weakly_canonical(fs::absolute(invocation.value("--out", usual.string())));
  for (const auto& source : suite.sources) {
    if (is_within(folder, source))
      throw UsageError("the results would lie in the task folder {}: name a place outside it with --out",
                       source.string());
  }
  return folder;
}

std::string run_summary(const Run& run) {
  return fmt::format("{}, {}, {} tokens, {:.1f} s{}{}", outcome_name(run.outcome),
                     counted(run.requests, "request"), run.usage.input + run.usage.output,
                     static_cast<double>(run.milliseconds) / 1000, run.note.empty() ? "" : ": ", run.note);
}

/// A run is stored as interrupted before it starts, which is what remains of it if the process is killed.
Task<> record_run(const Runner& runner, const SuiteTask& task, Slot slot, Results& results,
                  const ResultsFolder& folder) {
  auto& run = results.runs.emplace_back(Run{.slot = std::move(slot)});
  folder.save(results);
  try {
    co_await runner.run(task, run);
  } catch (const std::exception& error) {
    if (is_cancellation(error)) {
      console::err("foregone: interrupted: the same command goes on from here");
    } else {
      run.outcome = Outcome::error;
      run.note = valid_utf8(error.what());
    }
    folder.save(results);
    throw;
  }
  folder.save(results);
}

Task<> run_what_is_left(const Runner& runner, const Suite& suite, Results& results,
                        const ResultsFolder& folder) {
  const auto left = slots_left(results);
  const auto total = suite.tasks.size() * results.repeats * 2;
  auto number = total - left.size();
  console::err("{} to pay for on {} ({} × {} × reuse off and on{}). Ctrl-C stops; the same command goes on.",
               counted(left.size(), "run"), results.model, counted(suite.tasks.size(), "task"),
               counted(results.repeats, "repeat"), number > 0 ? fmt::format("; {} done before", number) : "");
  if (!left.empty()) co_await runner.rehearse(suite);
  int errors = 0;
  for (const auto& slot : left) {
    console::err("[{}/{}] {}, repeat {}, reuse {}", ++number, total, slot.task, slot.repeat, slot.arm());
    co_await record_run(runner, *std::ranges::find(suite.tasks, slot.task, &SuiteTask::name), slot, results,
                        folder);
    console::err("  {}", run_summary(results.runs.back()));
    errors = results.runs.back().finished() ? 0 : errors + 1;
    if (errors < kMostErrorsInARow) continue;
    console::err("foregone: stopped, since the provider failed {} runs in a row", errors);
    break;
  }
}

Task<ExitCode> run(Invocation& invocation) {
  const auto repeats = invocation.integer("--repeats", 1, kMostRepeats);
  const auto prices = prices_from(invocation);
  const ScratchFolder store("foregone-suite");
  const auto suite = load_suite(invocation.value("SUITE"), store.path());
  const auto out = out_folder(invocation, suite);
  auto hidden = suite.secrets;
  hidden.insert(hidden.end(), {out, store.path()});
  const Runner runner(invocation, hidden);

  Results experiment{suite.name, suite.digest, runner.model(), runner.settings_digest()};
  for (const auto& task : suite.tasks) experiment.tasks.push_back(task.name);
  const ResultsFolder folder(out);
  auto results = folder.resume(std::move(experiment));
  if (repeats) results.repeats = *repeats;
  if (prices) results.prices = prices;
  co_await run_what_is_left(runner, suite, results, folder);
  folder.save(results);

  if (invocation.json()) {
    console::json_line(json_text(report_json(results)));
  } else {
    print_report(results);
  }
  console::err("Chart: {}\nJSON:  {}", folder.page_file().string(), folder.results_file().string());
  co_return slots_left(results).empty() ? ExitCode::done : ExitCode::failed;
}

}  // namespace
}  // namespace foregone::ab

namespace foregone {

const Plugin& ab_plugin() {
  static const Plugin plugin{
      .id = "ab",
      .summary = "The command ab",
      .commands = {
          {.name = "ab",
           .summary = "Measure a suite of tasks on your model, with reuse off and on",
           .options = {{"SUITE", "`starter`, a suite's YAML file, or its folder", Option::Kind::value, true},
                       {"--repeats", "Pairs of runs for each task (default 3)"},
                       {"--prices", "FRESH,CACHED,OUTPUT for a million tokens, such as 0.30,0.006,1.20"},
                       {"--out", "The folder for the results (default: ab-results/SUITE-MODEL)"}},
           .runs_turns = true,
           .run = ab::run}}};
  return plugin;
}

}  // namespace foregone
