import { h, svg } from "../shared/dom.js";
import { formatBriefly } from "../shared/i18n.js";
import { card, emptyNote, percent } from "./parts.js";
import { t } from "./phrases.js";

/** @import { Status, TrendPoint } from "./status.js" */

/**
 * Round whole numbers from 0, about four steps of them, the last at or past `most`.
 * @param {number} most
 */
function axisTicks(most) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(most / 4)));
  const gap = power * ([1, 2, 5].find((factor) => factor * power * 5 >= most) ?? 10);
  return Array.from({ length: Math.ceil(most / gap) + 1 }, (_, at) => at * gap);
}

/**
 * The line, in the data's own units. Where the points are only a sample, it runs straight between them.
 * @param {TrendPoint[]} points
 */
function trendLine(points) {
  return points.reduce((path, { step, substitutions }, at) => {
    const rise = substitutions - (points[at - 1]?.substitutions ?? 0);
    return `${path}${rise === 1 ? `H${step - 1}` : ""}L${step} ${-substitutions}`;
  }, "M0 0");
}

/**
 * For each point, the strip of the chart over which the pointer reveals it.
 * @param {TrendPoint[]} points
 * @param {number} width
 * @param {number} height
 */
function trendReadouts(points, width, height) {
  return points.map(({ step, substitutions }, at) => {
    const from = at === 0 ? 0 : (points[at - 1].step + step) / 2;
    const to = ((points[at + 1]?.step ?? step) + step) / 2;
    const x = percent(step / width);
    return svg("g", { class: "readout" },
      svg("rect", { x: percent(from / width), width: percent((to - from) / width), height: "100%" }),
      svg("line", { x1: x, x2: x, y2: "100%" }),
      svg("circle", { cx: x, cy: percent(1 - substitutions / height), r: 3.5 }),
      svg("text", { x: "50%", y: -6, "text-anchor": "middle" }, t("trend.point", { step, substitutions })));
  });
}

/** @param {TrendPoint[]} points */
function trendChart(points) {
  const last = points[points.length - 1];
  const levels = axisTicks(last.substitutions);
  const height = levels[levels.length - 1];
  const line = trendLine(points);
  return svg("svg", { class: "chart", role: "img", "aria-label": t("trend.point", { ...last }) },
    levels.map((level) => {
      const y = percent(1 - level / height);
      return [svg("line", { x2: "100%", y1: y, y2: y }), svg("text", { x: -8, y, dy: 4, "text-anchor": "end" }, formatBriefly(level))];
    }),
    [...axisTicks(last.step).filter((step) => step < 0.9 * last.step), last.step].map((step) =>
      svg("text", { x: percent(step / last.step), y: "100%", dy: 18, "text-anchor": step === last.step ? "end" : "middle" }, formatBriefly(step))),
    svg("svg", { viewBox: `0 ${-height} ${last.step} ${height}`, preserveAspectRatio: "none" },
      svg("path", { class: "area", d: `${line}V0z` }),
      svg("path", { class: "line", d: line })),
    trendReadouts(points, last.step, height));
}

/** @param {Status} data */
export function trendCard({ trend }) {
  const skipped = trend.at(-1)?.substitutions ?? 0;
  return card("trend", t("trend"), h("span.faint", {}, t("trend.axis")),
    skipped > 0 ? h("figure", {}, trendChart(trend)) : emptyNote("trend.none"));
}
