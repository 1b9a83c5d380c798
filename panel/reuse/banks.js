// A bank as a graph: the main line runs down, and each alternative branches off to the right.
import { icon } from "../shared/controls.js";
import { h, svg } from "../shared/dom.js";
import { formatTime } from "../shared/i18n.js";
import { emptyNote, guardText, newestNote } from "./parts.js";
import { t } from "./phrases.js";

/** @import { IconName } from "../shared/controls.js" */
/** @import { Action, Bank, Status } from "./status.js" */
/** @typedef {{action?: Action, row: number, lane: number, parent?: Place}} Place The root has no action. */

/** The height of `.graph li` in view.css, and how far down in it the node's middle is. */
const ROW_HEIGHT = 46;
const NODE_MIDDLE = 32;
const BANKS_AT_FIRST = 6;

const BANK_TONES = { open: "accent", completed: "good", stopped: "warn", invalid: "bad", rejected: "plain" };

/** @type {Record<Action["state"] | "root", IconName>} */
const NODE_ICONS = {
  root: "mark",
  waiting: "clock",
  running: "play",
  certified: "check",
  uncertified: "alert",
  blocked: "cross",
  skipped: "dash",
};

/**
 * Gives each node a row and a lane. Alternatives come before the main line goes on, so that no edges cross.
 * @param {Action[]} actions
 */
function placeNodes(actions) {
  /** @type {Place[]} */
  const places = [];
  /** @type {(action: Action | undefined, lane: number, parent?: Place) => void} */
  const visit = (action, lane, parent) => {
    const place = { action, row: places.length, lane, parent };
    places.push(place);
    const successors = actions.filter(({ after }) => after === (action?.id ?? "root"));
    const main = successors.find(({ guard }) => !guard.not) ?? successors[0];
    for (const other of successors) if (other !== main) visit(other, lane + 1, place);
    if (main) visit(main, lane, place);
  };
  visit(undefined, 0);
  return places;
}

/**
 * @param {Place} place
 * @param {number} indent
 * @param {Bank["root"]} root
 */
function graphNode({ action }, indent, root) {
  const state = action?.state ?? "root";
  const { tool, summary } = action ?? root;
  const condition = action ? t("guard.if", { guard: guardText(action.guard) }) : t("action.root");
  return h(`li.${state}`, { "data-key": action?.id ?? "root" },
    svg("svg", { width: indent, height: 1, "aria-hidden": "true" }),
    h("span.node", { role: "img", "aria-label": t(`action.${state}`), title: t(`action.${state}`) }, icon(NODE_ICONS[state])),
    h("span.condition.clip", { title: condition }, condition),
    h("code.clip", { title: summary }, h("b", {}, tool), summary.startsWith(tool) ? summary.slice(tool.length) : ` ${summary}`));
}

/** @param {Bank} bank */
function bankGraph(bank) {
  const places = placeNodes(bank.actions);
  const laneWidth = Math.min(26, 130 / Math.max(...places.map(({ lane }) => lane)));
  /** @param {Place} place */
  const centre = ({ lane, row }) => [10 + lane * laneWidth, row * ROW_HEIGHT + NODE_MIDDLE];
  const edges = places.flatMap((place) => {
    if (!place.parent || !place.action) return [];
    const [[fromX, fromY], [x, y]] = [centre(place.parent), centre(place)];
    const d = `M${fromX} ${fromY}V${y - 12}Q${fromX} ${y} ${Math.min(x, fromX + 12)} ${y}H${x}`;
    return { d, kind: bank.path.includes(place.action.id) ? "taken" : place.action.state };
  });
  // The path taken is drawn last, over the stretches that it shares with other edges.
  edges.sort((a, b) => Number(a.kind === "taken") - Number(b.kind === "taken"));
  return h("figure.graph", {},
    svg("svg", { class: "edges", "aria-hidden": "true" }, edges.map(({ d, kind }) => svg("path", { d, class: kind }))),
    h("ol", {}, places.map((place) => graphNode(place, place.lane * laneWidth, bank.root))));
}

/** @param {Bank} bank */
function bankCard(bank) {
  const { stop, state, actions, path } = bank;
  return h(`article.card.bank.${BANK_TONES[state]}`, { "data-key": `${bank.session} ${bank.id}` },
    h("header", {},
      h("span.tag", {}, t(`bank.${state}`)),
      h("span.clip", {}, actions.length > 0 && t("bank.taken", { taken: path.length, all: actions.length })),
      h("span.faint", { title: `${t("scope")} ${bank.session}` }, `${t("step", { step: bank.step })} · ${formatTime(bank.at)}`)),
    bankGraph(bank),
    stop && h("footer", {}, h("b", {}, t(stop.reason)), h("span", { lang: "en" }, stop.detail)));
}

/**
 * @param {Status} data
 * @param {boolean} all
 * @param {() => void} toggleAll
 */
export function bankSection({ banks, status: { counters } }, all, toggleAll) {
  const shown = all ? banks : banks.slice(0, BANKS_AT_FIRST);
  const label = all ? t("banks.fewer") : t("banks.more", { count: banks.length - shown.length });
  return h("section.banks", { "data-key": "banks", "aria-label": t("banks") },
    h("header", {},
      h("h2", {}, t("banks")),
      newestNote(shown.length, counters.banksAuthored + counters.banksRejected + counters.invalidBanks),
      banks.length > BANKS_AT_FIRST && h("button.quiet", { "aria-expanded": String(all), onclick: toggleAll }, label)),
    banks.length > 0 ? h("div.gallery", {}, shown.map(bankCard)) : h("div.card", {}, emptyNote("banks.none")));
}
