// What several cards of the panel are made of.
import { h, svg } from "../shared/dom.js";
import { formatNumber } from "../shared/i18n.js";
import { t } from "./phrases.js";

/** @import { Child } from "../shared/dom.js" */
/** @import { Counts, Guard } from "./status.js" */

/**
 * @param {string} name Its class, and its key.
 * @param {string} title
 * @param {Child} aside
 * @param {Child[]} body
 */
export const card = (name, title, aside, ...body) =>
  h(`section.card.${name}`, { "data-key": name, "aria-label": title }, h("header", {}, h("h2", {}, title), aside), ...body);

/** @param {string} phrase */
export const emptyNote = (phrase) => h("p.empty", {}, t(phrase));

/**
 * Says that a list is only the newest of more.
 * @param {number} count
 * @param {number} total
 */
export const newestNote = (count, total) => count < total && h("span.faint", {}, t("newest", { count }));

/** @param {number} share From 0 to 1. */
export const percent = (share) => `${(100 * share).toFixed(2)}%`;

/**
 * Counts as bars, the largest first.
 * @param {Counts} counts
 * @param {string} whenEmpty
 * @param {(name: string) => Node} label
 */
export function bars(counts, whenEmpty, label = (name) => h("code.clip", { title: name }, name)) {
  const rows = Object.entries(counts).filter(([, count]) => count > 0).sort((a, b) => b[1] - a[1]);
  if (rows.length === 0) return emptyNote(whenEmpty);
  return h("ul.bars", {}, rows.map(([name, count]) =>
    h("li", { "data-key": name },
      svg("svg", { "aria-hidden": "true" }, svg("rect", { width: percent(count / rows[0][1]), height: "100%", rx: 5 })),
      label(name),
      h("span.count", {}, formatNumber(count)))));
}

/**
 * A guard in words.
 * @param {Guard} guard
 * @returns {string}
 */
export function guardText(guard) {
  const parts = Object.entries(guard).flatMap(([field, value]) =>
    field === "not"
      ? (guard.not ?? []).map((other) => t("guard.not", { value: guardText(other) }))
      : t(`guard.${field}`, { value: JSON.stringify(value) }));
  return parts.join(", ");
}
