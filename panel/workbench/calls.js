// Tool calls: in the transcript, and as they are put to the user.
import { keepNumberText } from "../reuse/view.js";
import { icon } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { noModelTag, revealed, statusIcon } from "./widgets.js";
import { w } from "./words.js";

/** @import { PendingApproval, ToolCall, ToolResult } from "./api.js" */
/** @typedef {{call: ToolCall, reused: boolean, result?: ToolResult, notes: string[]}} CallRecord */

const OPEN_DIFF_LINES = 40;
/** @type {Record<string, string>} */
const LINE_CLASSES = { "+": "added", "-": "removed", "@": "hunk" };
/** @type {Record<string, string>} */
const ARGUMENT_CLASSES = { old_string: "removed", new_string: "added", content: "added" };

/**
 * Arguments as pairs of texts. A model may have written something that is no JSON object.
 * @param {string} text
 * @returns {[string, string][]}
 */
function argumentTexts(text) {
  try {
    return Object.entries(JSON.parse(text, keepNumberText))
      .map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]);
  } catch {
    return [["", text]];
  }
}

/** @param {[string, string][]} pairs */
const argumentList = (pairs) =>
  pairs.length > 0 && h("dl.arguments", {}, pairs.map(([name, value]) =>
    [h("dt", {}, revealed(name)), h("dd", {}, h("pre", { class: Object.hasOwn(ARGUMENT_CLASSES, name) && ARGUMENT_CLASSES[name] }, revealed(value)))]));

/** @param {string} diff */
export const diffLines = (diff) => diff.slice(Math.max(0, diff.search(/^@@/m))).replace(/\n$/, "").split("\n");

/** @param {string[]} lines */
export function diffCounts(lines) {
  /** @param {string} sign */
  const count = (sign) => lines.filter((line) => line.startsWith(sign)).length;
  return h("span.diff-counts", {}, h("span.good", {}, `+${count("+")}`), h("span.bad", {}, `−${count("-")}`));
}

/** @param {ToolResult} result */
function resultStatus({ fate, receipt }) {
  if (fate !== "ran") return fate;
  return receipt.error || receipt.timed_out || receipt.signal || receipt.return_code ? "failed" : "done";
}

/**
 * @param {ToolCall} call
 * @param {string | undefined} headline The name of the argument that says most.
 */
export function callSubject(call, headline) {
  const pairs = argumentTexts(call.arguments);
  return (pairs.find(([name]) => name === headline) ?? pairs[0])?.[1] ?? "";
}

/**
 * @param {CallRecord} record
 * @param {string | undefined} headline
 * @param {string} pending The status to show while there is no result.
 */
export function callRow({ call, reused, result, notes }, headline, pending) {
  const lines = result?.diff ? diffLines(result.diff) : null;
  const status = result ? resultStatus(result) : pending;
  const code = result?.receipt.return_code;
  return h("details.call", { "data-key": `${call.id} ${Boolean(lines)}`, open: Boolean(lines && lines.length <= OPEN_DIFF_LINES) },
    h("summary", {},
      statusIcon(status),
      h("b", {}, call.name),
      h("code.clip", {}, revealed(callSubject(call, headline).slice(0, 300))),
      lines && diffCounts(lines),
      code ? h("span.tag.bad", {}, w("exit", { code })) : null,
      (status === "denied" || status === "interrupted") && h("span.tag.warn", {}, w(`status.${status}`)),
      reused && noModelTag(w("noModel")),
      icon("chevron")),
    lines && h("div.diff", { tabindex: 0 }, lines.map((line) => h("div", { class: LINE_CLASSES[line[0]] }, line))),
    !lines && argumentList(argumentTexts(call.arguments)),
    result && !lines && h("pre.output", { tabindex: 0 }, result.text),
    notes.map((note) => h("p.call-note", {}, note)));
}

/**
 * Every argument is shown whole: the user must see all that they allow.
 * @param {PendingApproval} approval
 * @param {(choice: string, reason?: string) => void} answer
 */
export function approvalCard(approval, answer) {
  // The second half of a double click would fall on the next question, unread.
  /** @type {(choice: string) => (event: MouseEvent) => unknown} */
  const allow = (choice) => (event) => event.detail < 2 && answer(choice);
  /** @param {SubmitEvent & {target: {reason: HTMLInputElement}}} event */
  const onsubmit = (event) => {
    event.preventDefault();
    answer("deny", event.target.reason.value);
  };
  return h("section.card.approval", { "data-key": approval.id, role: "alertdialog", "aria-label": w("approval.title", { tool: approval.tool }) },
    h("header", {}, icon("shield"), h("h2", {}, w("approval.title", { tool: approval.tool })), h("span", {}, revealed(w(approval.why)))),
    argumentList(argumentTexts(approval.arguments)),
    h("form", { onsubmit },
      h("button.primary", { type: "button", onclick: allow("once") }, w("approval.once")),
      approval.grant && h("button.grant", { type: "button", onclick: allow("session") }, w("approval.session", { grant: w(approval.grant) })),
      h("div.denial", {},
        h("input", { name: "reason", autocomplete: "off", placeholder: w("approval.reason"), "aria-label": w("approval.reason") }),
        h("button", {}, w("approval.deny")))));
}
