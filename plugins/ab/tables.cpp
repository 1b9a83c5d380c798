#include "tables.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "host/base/console.hpp"
#include "host/base/text.hpp"

namespace foregone::ab {
namespace {

constexpr std::array<std::string_view, 5> kTaskMeasures{"success", "requests", "tokens", "cost",
                                                        "valid_bank"};

std::string mean_text(const Measure& measure, double mean) {
  return measure.is_rate ? fmt::format("{:.0f}%", 100 * mean)
                         : fmt::format("{:.{}f}", mean, measure.decimals);
}

std::string difference_text(const Contrast& contrast, double difference) {
  const auto share = percent(contrast, difference);
  if (!share) return fmt::format("{:+.{}f}", difference, contrast.measure->decimals);
  return fmt::format("{:+.1f}{}", *share, contrast.measure->is_rate ? " pt" : "%");
}

Cell task_cell(const Contrast& contrast) {
  const auto& measure = *contrast.measure;
  if (measure.better == Measure::Better::neither) return {mean_text(measure, contrast.on)};
  auto text = fmt::format("{} → {}", mean_text(measure, contrast.off), mean_text(measure, contrast.on));
  if (!measure.is_rate) text += fmt::format(" ({})", difference_text(contrast, contrast.on - contrast.off));
  return {text, contrast.leaning()};
}

std::string bank_remark(const Results& results) {
  Run sum;
  for (const auto& run : results.runs) {
    if (!run.finished() || !run.slot.reuse) continue;
    sum.requests += run.requests;
    sum.valid_banks += run.valid_banks;
    sum.refused_banks += run.refused_banks;
    sum.substitutions += run.substitutions;
  }
  return fmt::format("With reuse on, {} held {} and {} invalid or rejected; {} needed no model.",
                     counted(sum.requests, "answered request"), counted(sum.valid_banks, "valid bank"),
                     sum.refused_banks, counted(sum.substitutions, "step"));
}

void print_table(const Table& table) {
  if (table.size() < 2) return;
  std::vector<std::vector<std::string>> rows;
  for (const auto& cells : table) {
    auto& row = rows.emplace_back();
    for (const auto& cell : cells) row.push_back(cell.text);
  }
  console::table(rows);
  console::out_line("");
}

}  // namespace

std::optional<double> percent(const Contrast& contrast, double difference) {
  if (contrast.measure->is_rate) return 100 * difference;
  return contrast.off > 0 ? std::optional(100 * difference / contrast.off) : std::nullopt;
}

std::string title(const Results& results) {
  return fmt::format("Suite {} on {}: {} of runs, reuse off and on", results.suite, results.model,
                     counted(compare(results).pairs, "pair"));
}

Table measure_table(const Comparison& comparison) {
  Table table{{{"Mean of a run"}, {"Off"}, {"On"}, {"Change"}, {"95% interval"}, {"Finding"}}};
  for (const auto& contrast : comparison.contrasts) {
    const auto& [measure, off, on, interval, finding] = contrast;
    const auto range = interval ? fmt::format("{} to {}", difference_text(contrast, interval->low),
                                              difference_text(contrast, interval->high))
                                : "none";
    table.push_back({{std::string(measure->label)},
                     {mean_text(*measure, off)},
                     {mean_text(*measure, on)},
                     {difference_text(contrast, on - off), contrast.leaning()},
                     {range},
                     {finding == Finding::not_judged ? "" : std::string(finding_name(finding)), finding}});
  }
  return table;
}

Table task_table(const Results& results) {
  const auto is_shown = [](const Contrast& one) {
    return std::ranges::count(kTaskMeasures, one.measure->key) > 0;
  };
  Table table{{{"Task, off → on"}, {"Pairs"}}};
  for (const auto& contrast : compare(results).contrasts) {
    if (is_shown(contrast)) table.front().push_back({std::string(contrast.measure->label)});
  }
  for (const auto& task : results.tasks) {
    const auto comparison = compare(results, task);
    table.push_back({{task}, {std::to_string(comparison.pairs)}});
    for (const auto& contrast : comparison.contrasts) {
      if (is_shown(contrast)) table.back().push_back(task_cell(contrast));
    }
  }
  return table;
}

Table trouble_table(const Results& results) {
  Table table{{{"Did not pass"}, {"Repeat"}, {"Reuse"}, {"Outcome"}, {"Tokens"}, {"Why"}}};
  for (const auto& run : results.runs) {
    if (run.outcome == Outcome::passed) continue;
    table.push_back(
        {{run.slot.task},
         {std::to_string(run.slot.repeat)},
         {std::string(run.slot.arm())},
         {std::string(outcome_name(run.outcome)), run.finished() ? Finding::loss : Finding::unclear},
         {std::to_string(run.usage.input + run.usage.output)},
         {run.note}});
  }
  return table;
}

std::vector<std::string> remarks(const Results& results) {
  std::vector<std::string> lines;
  if (const auto left = slots_left(results).size(); left > 0)
    lines.push_back(fmt::format("Incomplete, with {} left: the same command goes on.", counted(left, "run")));
  lines.push_back(bank_remark(results));
  const auto lacks_usage = [](const Run& run) { return run.requests > 0 && run.usage == Usage{}; };
  if (const auto count = std::ranges::count_if(results.runs, lacks_usage); count > 0) {
    lines.push_back(fmt::format("The provider gave no usage for {}: tokens and cost read 0 there.",
                                counted(count, "run")));
  }
  if (const auto& prices = results.prices) {
    lines.push_back(fmt::format("Cost is at {:g} fresh, {:g} cached and {:g} output, for a million tokens.",
                                prices->fresh, prices->cached, prices->output));
  } else {
    lines.emplace_back("For cost, add --prices FRESH,CACHED,OUTPUT: finished runs are not repeated.");
  }
  lines.emplace_back(
      "Failed runs count in every figure. One that met an error or an interruption is run again.");
  lines.push_back(
      fmt::format("Intervals are paired (Student's t; Agresti-Min for rates) and hold for these tasks. A "
                  "finding needs {} pairs.",
                  kLeastPairs));
  return lines;
}

void print_report(const Results& results) {
  console::out("{}\n", title(results));
  print_table(measure_table(compare(results)));
  print_table(task_table(results));
  print_table(trouble_table(results));
  for (const auto& line : remarks(results)) console::out_line(line);
}

}  // namespace foregone::ab
