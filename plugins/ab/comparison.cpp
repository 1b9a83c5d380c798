#include "comparison.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace foregone::ab {
namespace {

using Better = Measure::Better;
using Pair = std::pair<const Run*, const Run*>;  ///< Off, on.

double fresh(const Run& run, const Prices& /*prices*/) {
  return static_cast<double>(run.usage.input - run.usage.cached);
}

double cached(const Run& run, const Prices& /*prices*/) {
  return static_cast<double>(run.usage.cached);
}

double output(const Run& run, const Prices& /*prices*/) {
  return static_cast<double>(run.usage.output);
}

double tokens(const Run& run, const Prices& /*prices*/) {
  return static_cast<double>(run.usage.input + run.usage.output);
}

double cost(const Run& run, const Prices& prices) {
  constexpr double kMillion = 1e6;
  return ((fresh(run, prices) * prices.fresh) + (cached(run, prices) * prices.cached) +
          (output(run, prices) * prices.output)) /
         kMillion;
}

double success(const Run& run, const Prices& /*prices*/) {
  return run.outcome == Outcome::passed ? 1 : 0;
}

double requests(const Run& run, const Prices& /*prices*/) {
  return static_cast<double>(run.requests);
}

double seconds(const Run& run, const Prices& /*prices*/) {
  return static_cast<double>(run.milliseconds) / 1000;
}

double planned(const Run& run, const Prices& /*prices*/) {
  return run.valid_banks > 0 ? 1 : 0;
}

constexpr std::array<Measure, 9> kMeasures{{
    {"success", "Success", success, 0, true, Better::higher},
    {"requests", "Requests", requests, 1},
    {"fresh_tokens", "Fresh tokens", fresh},
    {"cached_tokens", "Cached tokens", cached},
    {"output_tokens", "Output tokens", output},
    {"tokens", "All tokens", tokens},
    {"cost", "Cost", cost, 6},
    {"seconds", "Seconds", seconds, 2},
    {"valid_bank", "Wrote a valid bank", planned, 0, true, Better::neither},
}};

std::vector<Pair> finished_pairs(const Results& results, std::string_view task) {
  std::map<Slot, const Run*> finished;
  for (const auto& run : results.runs) {
    if (run.finished() && (task.empty() || run.slot.task == task)) finished.emplace(run.slot, &run);
  }
  std::vector<Pair> pairs;
  for (const auto& [slot, run] : finished) {
    const auto other = finished.find({slot.task, slot.repeat, true});
    if (!slot.reuse && other != finished.end()) pairs.emplace_back(run, other->second);
  }
  return pairs;
}

Finding judge(const Contrast& contrast, std::size_t pairs) {
  if (contrast.measure->better == Better::neither) return Finding::not_judged;
  if (pairs < kLeastPairs || !contrast.interval) return Finding::too_few_pairs;
  return contrast.interval->low > 0 || contrast.interval->high < 0 ? contrast.leaning() : Finding::unclear;
}

Contrast contrast_of(const Measure& measure, const std::vector<Pair>& pairs, const Prices& prices) {
  Contrast contrast{&measure};
  std::vector<double> differences;
  for (const auto& [off, on] : pairs) {
    contrast.off += measure.of(*off, prices);
    contrast.on += measure.of(*on, prices);
    differences.push_back(measure.of(*on, prices) - measure.of(*off, prices));
  }
  contrast.off /= static_cast<double>(pairs.size());
  contrast.on /= static_cast<double>(pairs.size());
  contrast.interval = measure.is_rate ? rate_interval(differences) : mean_interval(differences);
  // No bank is written with reuse off, so that rate cannot fall.
  if (contrast.interval && measure.of == planned)
    contrast.interval->low = std::max(contrast.interval->low, 0.0);
  contrast.finding = judge(contrast, pairs.size());
  return contrast;
}

json::object comparison_json(const Comparison& comparison) {
  json::object measures;
  for (const auto& contrast : comparison.contrasts) {
    json::value interval;
    if (contrast.interval) interval = json::array{contrast.interval->low, contrast.interval->high};
    measures[contrast.measure->key] = json::object{{"off", contrast.off},
                                                   {"on", contrast.on},
                                                   {"interval", interval},
                                                   {"finding", finding_name(contrast.finding)}};
  }
  return {{"pairs", comparison.pairs}, {"measures", measures}};
}

}  // namespace

std::string_view finding_name(Finding finding) {
  constexpr std::array kNames{"gain", "loss", "unclear", "too few pairs", "not judged"};
  return kNames.at(static_cast<std::size_t>(finding));
}

Finding Contrast::leaning() const {
  if (on == off || measure->better == Better::neither) return Finding::not_judged;
  return (on > off) == (measure->better == Better::higher) ? Finding::gain : Finding::loss;
}

Comparison compare(const Results& results, std::string_view task) {
  const auto pairs = finished_pairs(results, task);
  Comparison comparison{std::string(task), pairs.size()};
  for (const auto& measure : kMeasures) {
    if (pairs.empty() || (measure.key == "cost" && !results.prices)) continue;
    comparison.contrasts.push_back(contrast_of(measure, pairs, results.prices.value_or(Prices{})));
  }
  return comparison;
}

json::object report_json(const Results& results) {
  auto report = results_json(results);
  report["runs_left"] = slots_left(results).size();
  report["overall"] = comparison_json(compare(results));
  auto& by_task = report["by_task"].emplace_object();
  for (const auto& task : results.tasks) by_task[task] = comparison_json(compare(results, task));
  return report;
}

}  // namespace foregone::ab
