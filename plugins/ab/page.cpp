#include "page.hpp"

#include <algorithm>
#include <cmath>

#include "host/base/embedded.hpp"
#include "host/base/text.hpp"
#include "tables.hpp"

namespace foregone::ab {
namespace {

constexpr std::string_view kPage = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{theme}{style}</style>
<main>
<h1>What reuse changes</h1>
<p>{title}</p>
<ul>{remarks}</ul>
{sections}</main>
</html>
)";

/// For use between tags, not in an attribute.
std::string escaped(std::string_view text) {
  std::string html;
  for (const char byte : printable(text)) {
    if (byte == '<' || byte == '&') {
      html += byte == '<' ? "&lt;" : "&amp;";
    } else {
      html += byte;
    }
  }
  return html;
}

std::string_view tone_class(Finding tone) {
  return tone == Finding::gain || tone == Finding::loss ? finding_name(tone) : "plain";
}

/// A bar for each change, with a whisker for its interval. All share one scale, the same on both sides of 0.
std::vector<std::string> bars(const std::vector<std::optional<Contrast>>& contrasts, std::string_view label) {
  constexpr double kStep = 50;
  double reach = 100;
  for (const auto& one : contrasts) {
    const auto change = one ? percent(*one, one->on - one->off).value_or(0) : 0;
    reach = std::max(reach, kStep * std::ceil(std::abs(change) / kStep));
  }
  std::vector<std::string> cells{
      fmt::format(R"(<div class="axis"><span>-{0:.0f}%</span><span>{1}</span><span>+{0:.0f}%</span></div>)",
                  reach, escaped(label))};
  for (const auto& one : contrasts) {
    auto& cell = cells.emplace_back();
    if (!one || !percent(*one, 0)) continue;
    const auto span = [&](std::string_view kind, double from, double to) {
      const auto place = [&](double difference) {
        return 50 + (50 * percent(*one, difference).value_or(0) / reach);
      };
      return fmt::format(R"(<i class="{}" style="left:{:.2f}%;right:{:.2f}%"></i>)", kind,
                         place(std::min(from, to)), 100 - place(std::max(from, to)));
    };
    cell = fmt::format(R"(<div class="track {}" aria-hidden="true">{}{}</div>)", tone_class(one->leaning()),
                       span("bar", 0, one->on - one->off),
                       one->interval ? span("whisker", one->interval->low, one->interval->high) : "");
  }
  return cells;
}

/// `chart` is empty, or has a cell of HTML for each row. It stands second.
std::string section(std::string_view heading, const Table& table, const std::vector<std::string>& chart) {
  if (table.size() < 2) return "";
  std::string rows;
  for (std::size_t row = 0; row < table.size(); ++row) {
    const std::string_view tag = row == 0 ? "th" : "td";
    rows += "<tr>";
    for (const auto& cell : table[row]) {
      rows += fmt::format(R"(<{0} class="{1}">{2}</{0}>)", tag, tone_class(cell.tone), escaped(cell.text));
      if (!chart.empty() && &cell == table[row].data())
        rows += fmt::format(R"(<{0} class="chart">{1}</{0}>)", tag, chart[row]);
    }
    rows += "</tr>\n";
  }
  return fmt::format("<h2>{}</h2>\n<section><table>\n{}</table></section>\n", heading, rows);
}

std::vector<std::string> task_bars(const Results& results) {
  const std::string_view key = results.prices ? "cost" : "tokens";
  std::vector<std::optional<Contrast>> contrasts;
  for (const auto& task : results.tasks) {
    auto& shown = contrasts.emplace_back();
    for (const auto& contrast : compare(results, task).contrasts) {
      if (contrast.measure->key == key) shown = contrast;
    }
  }
  return bars(contrasts, key);
}

}  // namespace

std::string report_page(const Results& results) {
  const auto overall = compare(results);
  const auto sections = section("The whole suite", measure_table(overall),
                                bars({overall.contrasts.begin(), overall.contrasts.end()}, "change")) +
                        section("Task by task", task_table(results), task_bars(results)) +
                        section("Runs that did not pass", trouble_table(results), {});
  std::string items;
  for (const auto& line : remarks(results)) items += fmt::format("<li>{}</li>\n", escaped(line));
  return fmt::format(kPage, fmt::arg("title", escaped(title(results))),
                     fmt::arg("theme", embedded("panel/shared/theme.css")),
                     fmt::arg("style", embedded("panel/ab/report.css")), fmt::arg("remarks", items),
                     fmt::arg("sections", sections));
}

}  // namespace foregone::ab
