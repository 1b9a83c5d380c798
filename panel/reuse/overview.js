// The state, the five figures, and the cards that vouch for them.
import { icon } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { formatNumber, formatTime } from "../shared/i18n.js";
import { card } from "./parts.js";
import { t } from "./phrases.js";

/** @import { Status } from "./status.js" */

const STATE_TONES = { reusing: "good", armed: "warn", waiting: "accent", off: "plain" };

/** @param {Status["status"]} status */
export function reuseState({ enabled, counters }) {
  if (!enabled) return "off";
  if (counters.substitutions > 0) return "reusing";
  return counters.banksAuthored > 0 ? "armed" : "waiting";
}

/** @param {Status} data */
export function stateHeading({ status }) {
  const state = reuseState(status);
  const unused = state === "waiting" && status.counters.requests === 0;
  return h(`header.state.${STATE_TONES[state]}`, {},
    h("h1", { "aria-live": "polite" }, h("span.dot"), t(`state.${state}`)),
    h("p", {}, t(unused ? "state.unused" : `state.${state}.why`, status.counters)));
}

/** @param {Status} data */
export function figures({ status, diagnostics }) {
  const { counters, sessions, pendingActions } = status;
  const refused = counters.banksRejected + counters.invalidBanks;
  const values = { ...counters, sessions, refused, pending: pendingActions };
  const shown = {
    requests: formatNumber(counters.requests),
    substitutions: formatNumber(counters.substitutions),
    certificates: formatNumber(counters.certificates),
    banks: formatNumber(counters.banksAuthored),
    hitRate: diagnostics.guardHitRate === null ? "—" : `${formatNumber(diagnostics.guardHitRate)}%`,
  };
  return h("dl.card.figures", {}, Object.entries(shown).map(([name, value]) =>
    h("div", { "data-key": name }, h("dt", {}, t(name)), h("dd.figure", {}, value), h("dd.faint", {}, t(`${name}.note`, values)))));
}

/** @param {Status} data */
export const routineNote = ({ status: { routines } }) =>
  routines.runs > 0 &&
  h("p.card.routines", { "data-key": "routines", title: "status.routines" },
    h("b", {}, t("routines")), h("span", {}, t("routines.counts", routines)), h("span.faint", {}, t("routines.apart")));

/** @param {Status["audit"]} audit */
function chainTag({ enabled, chain }) {
  if (chain === "broken") return h("span.tag.bad", {}, icon("alert"), t("audit.broken"));
  if (!enabled) return h("span.tag.warn", {}, t("audit.off"));
  return chain === "holds" ? h("span.tag.good", {}, icon("shield"), t("audit.holds")) : h("span.tag.plain", {}, t("audit.empty"));
}

/** @param {Status} data */
export function auditCard({ audit }) {
  const { lines, checkedLines, unwritten, problem } = audit;
  return card("audit", t("audit"), chainTag(audit),
    h("div.body", {},
      h("p", {}, h("span.figure", {}, formatNumber(lines)), ` ${t("audit.lines", { lines })} `, h("code.faint", {}, audit.file)),
      problem && h("p.problem", {}, problem),
      unwritten > 0 && h("p.problem", {}, t("audit.unwritten", { unwritten })),
      audit.chain !== "empty" && [h("p.faint", {}, t("audit.checked", { checkedLines })), h("pre", {}, "foregone audit verify")]));
}

/** The phrase that names a figure on this page, by its path in the status document. */
const FIGURE_NAMES = new Map([
  ["status.counters.requests", "requests"],
  ["status.counters.substitutions", "substitutions"],
  ["status.counters.certificates", "certificates"],
  ["status.counters.banksAuthored", "banks"],
  ["diagnostics.guardHitRate", "hitRate"],
  ["diagnostics.rejection", "rejection"],
  ["distributions.tools", "tools"],
  ["distributions.guardFields", "guardFields"],
  ["trend", "trend"],
]);

/** @param {Status} data */
export function provenanceCard({ provenance, schema, generatedAt }) {
  const { plugin, version, store, fields } = provenance;
  return card("provenance", t("provenance"), null,
    h("dl.rows", {}, [...FIGURE_NAMES].map(([path, name]) =>
      h("div", {}, h("dt", {}, t(name)), h("dd", {}, h("code", {}, path)), h("dd.faint", { lang: "en" }, fields[path])))),
    h("footer", {},
      h("p", {}, t("provenance.note")),
      h("p.faint", {}, [`${plugin} ${version}`, schema, store, formatTime(generatedAt)].join(" · "))));
}

/** @param {Status} data */
export const policyCard = ({ status }) =>
  card("policy", t("policy"), null,
    h("dl.rows", {}, Object.entries({ enabled: status.enabled, ...status.policy }).map(([key, value]) =>
      h("div", {}, h("dt.mono", {}, key), h("dd.mono", {}, String(value))))));
