// One task as it stands: its rounds, verdicts, report and cost.
import { copyButton, icon } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { formatNumber } from "../shared/i18n.js";
import { artifactButton } from "./artifacts.js";
import { noModelTag, sheet, statusIcon } from "./widgets.js";
import { w } from "./words.js";

/** @import { Round, Subtask, TaskInfo, Verdict } from "./api.js" */
/** @typedef {(key: string, text: string) => Node} ProseOf */

/**
 * @param {TaskInfo} task
 * @param {Subtask} subtask
 * @param {Node} result
 */
function subtaskRow(task, subtask, result) {
  const { index, labels, usage, depends_on: needs } = subtask;
  const status = subtask.status === "running" && task.status !== "running" ? "interrupted" : subtask.status;
  return h("li", { "data-key": index },
    h("details.subtask", {},
      h("summary", {},
        statusIcon(status),
        h("span.faint", {}, index),
        h("b.clip", {}, subtask.title),
        labels.map((label) => (label === "zero-model" ? noModelTag(label) : h("span.tag.accent", { title: w("kept.hint") }, w(label)))),
        needs.length > 0 && h("span.faint.needs", {}, w("after", { list: needs.join(", ") })),
        h("span.faint.tokens", {}, w("tokens", { count: usage.input + usage.output })),
        icon("chevron")),
      h("div.subtask-body", {},
        h("p.instruction", {}, subtask.instruction),
        subtask.result && result,
        subtask.session && h("a", { href: `#/chat/${subtask.session}` }, w("conversation")))),
    status === "running" && subtask.step && h("code.clip.faint.under", {}, subtask.step),
    subtask.error && h("p.under.fault", {}, subtask.error),
    subtask.files.length > 0 && h("div.under.artifacts", {}, subtask.files.map((file) => artifactButton(task.id, file))));
}

/** @param {Verdict} verdict */
const verdictNote = ({ passed, score, feedback, zero_model: unasked }) =>
  h(`footer.verdict.${passed ? "good" : "bad"}`, {},
    h("p", {}, icon(passed ? "check" : "cross"), h("b", {}, w(passed ? "verdict.passed" : "verdict.failed")),
      h("span.faint", {}, w("score", { score })), unasked && noModelTag(w("noModel"))),
    feedback && h("p.feedback", {}, feedback));

/**
 * @param {TaskInfo} task
 * @param {Round} round
 * @param {ProseOf} proseOf
 */
const roundSheet = (task, { round, subtasks, verdict }, proseOf) =>
  sheet(w("round", { round }),
    h("ol.subtasks", {}, subtasks.map((one) => subtaskRow(task, one, proseOf(`${round}.${one.index}`, one.result)))),
    verdict && verdictNote(verdict));

/** @param {TaskInfo["usage"]} usage */
function usageTable(usage) {
  const columns = /** @type {const} */ (["model_requests", "substitutions", "input", "cached", "output"]);
  const headings = ["usage.requests", "usage.reused", "usage.input", "usage.cached", "usage.output"];
  return h("div.table-frame", {}, h("table.grid.numbers", {},
    h("thead", {}, h("tr", {}, h("th", {}, w("role")), headings.map((key) => h("th", {}, w(key))))),
    h("tbody", {}, ["planner", "specialist", "evaluator", "reporter", "total"].map((role) =>
      h("tr", {}, h("td", {}, w(`role.${role}`)), columns.map((name) => h("td", {}, formatNumber(usage[role][name]))))))));
}

/**
 * @param {TaskInfo} task
 * @param {ProseOf} proseOf
 */
export const taskSheets = (task, proseOf) => [
  h("p.goal", {}, task.goal),
  task.error && task.status !== "interrupted" && h("p.banner.bad", { role: "alert" }, task.error),
  ...task.rounds.map((round) => roundSheet(task, round, proseOf)),
  task.status === "running" && h("p.working", { role: "status" }, statusIcon("running"), w(`atWork.${task.role ?? "planner"}`)),
  task.report && sheet(w("report"), proseOf("report", task.report)),
  task.delivered.length > 0 && sheet(w("delivered"),
    h("p.folder", {}, h("code.clip", { title: task.out }, task.out), copyButton(task.out)),
    h("ul.chips", {}, task.delivered.map(({ path }) => h("li.tag.plain", {}, icon("file"), path)))),
  sheet(w("usage"), usageTable(task.usage)),
];
