import { h } from "../shared/dom.js";
import { formatTime } from "../shared/i18n.js";
import { card, emptyNote } from "./parts.js";
import { t } from "./phrases.js";

/** @import { ReuseEvent, Status } from "./status.js" */
/** @typedef {{kind: string, words: string}} EventFilter */

/** @type {Record<string, string>} */
const EVENT_TONES = {
  "gdr/bank-authored": "accent",
  "gdr/pre-admission": "plain",
  "gdr/compiled-native-action": "good",
  "gdr/substitution-certificate": "good",
  "gdr/defer": "warn",
  "gdr/uncertified-execution": "bad",
  "gdr/invalid-bank": "bad",
  "gdr/routine-step": "plain",
};

/**
 * @param {ReuseEvent} event
 * @param {EventFilter} filter
 */
function fitsFilter({ kind, summary, session, reason = "", origin = "" }, filter) {
  const text = [kind, t(kind), summary, session, reason, t(reason), origin, t(origin)].join(" ").toLowerCase();
  return (!filter.kind || filter.kind === kind) && filter.words.toLowerCase().split(/\s+/).every((word) => text.includes(word));
}

/** @param {ReuseEvent} event */
const eventRow = ({ id, at, kind, step, session, summary, origin }) =>
  h(`li.${EVENT_TONES[kind]}`, { "data-key": id },
    h("span.dot"),
    h("span.kind", { title: kind }, t(kind)),
    h("code.clip", { title: summary }, summary),
    origin && h("span.tag.plain", {}, t(origin)),
    h("time.faint", { datetime: at, title: `${t("scope")} ${session} · ${t("step", { step })}` }, formatTime(at)));

/**
 * @param {Status} data
 * @param {EventFilter} filter
 * @param {(change: Partial<EventFilter>) => void} refilter
 */
export function eventCard({ events }, filter, refilter) {
  /** @type {(part: keyof EventFilter) => (event: {target: {value: string}}) => void} */
  const set = (part) => (event) => refilter({ [part]: event.target.value });
  const search = t("events.search");
  const controls = h("div.filters", {},
    h("input", { type: "search", placeholder: search, "aria-label": search, "aria-keyshortcuts": "/", oninput: set("words") }),
    h("select", { "aria-label": t("events.kind"), onchange: set("kind") },
      ["", ...Object.keys(EVENT_TONES)].map((kind) => h("option", { value: kind, selected: kind === filter.kind }, t(kind || "events.all")))));
  const shown = events.filter((event) => fitsFilter(event, filter));
  return card("events", t("events"), controls,
    shown.length > 0
      ? h("ol.list", { tabindex: 0, "aria-label": t("events") }, shown.map(eventRow))
      : emptyNote(events.length > 0 ? "events.noMatch" : "events.none"));
}
