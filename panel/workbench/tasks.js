import { icon } from "../shared/controls.js";
import { h, patch } from "../shared/dom.js";
import { formatTime } from "../shared/i18n.js";
import { ServerError } from "../shared/page.js";
import { apiDelete, apiGet, apiPost, EventFeed } from "./client.js";
import { Prose } from "./prose.js";
import { taskSheets } from "./task_tree.js";
import { modelAdvice } from "./welcome.js";
import { attempt, blankState, confirmThen, iconButton, modelField, sideLink, statusIcon, statusTag, submitOnEnter, titleBar } from "./widgets.js";
import { w } from "./words.js";

/** @import { HostInfo, TaskInfo, TaskSummary } from "./api.js" */

export class TasksView {
  element = h("div.pane");
  #id = "";
  #gone = false;
  #starting = false;
  /** @type {TaskSummary[]} */
  #history = [];
  /** @type {TaskInfo | undefined} */
  #task;
  /** @type {EventFeed | undefined} */
  #feed;
  /** @type {Map<string, Prose>} */
  #texts = new Map();
  /** Snapshots are fetched one at a time, and at most one more is queued. */
  #loading = Promise.resolve();
  #queued = false;
  #host;
  #redraw;

  /**
   * @param {HostInfo} host
   * @param {() => void} redraw
   */
  constructor(host, redraw) {
    this.#host = host;
    this.#redraw = redraw;
  }

  get #path() {
    return `tasks/${encodeURIComponent(this.#id)}`;
  }

  /** @param {string} id */
  enter(id) {
    this.#id = id;
    this.#task = undefined;
    this.#gone = false;
    this.#texts.clear();
    this.draw();
    this.element.querySelector("textarea")?.focus();
  }

  leave() {
    this.#id = "";
    this.#stopFollowing();
  }

  async refresh() {
    this.#history = (await apiGet("tasks")).tasks;
    const listed = this.#history.find(({ id }) => id === this.#id);
    if (this.#id && (!listed || listed.status !== this.#task?.status)) await this.#load();
  }

  list() {
    return [
      h("a.side-link.fresh", { href: "#/tasks" }, icon("plus"), w("task.new")),
      ...this.#history.map(({ id, goal, status }) => sideLink(`#/tasks/${id}`, h("span.clip", {}, goal), statusIcon(status))),
    ];
  }

  draw() {
    const task = this.#task;
    /** @type {import("./task_tree.js").ProseOf} */
    const proseOf = (key, text) => {
      const prose = this.#texts.get(key) ?? new Prose(() => this.draw());
      this.#texts.set(key, prose);
      return prose.node(text);
    };
    const start = this.#gone ? blankState("tree", w("task.gone")) : !this.#id && this.#orderForm();
    patch(this.element, [
      titleBar(w(this.#id ? "task" : "task.new"), task && this.#controls(task)),
      h("div.scroller", { "data-key": this.#id }, h("div.column.stack", {}, task ? taskSheets(task, proseOf) : start)),
    ]);
  }

  /** @param {TaskInfo} task */
  #controls({ status, created, goal }) {
    const path = this.#path;
    /** @param {string} verb */
    const order = (verb) => () => attempt(() => apiPost(`${path}/${verb}`).then(() => this.#load()));
    const erase = () => confirmThen("task.delete", "delete", goal, () => apiDelete(path).then(() => (location.hash = "#/tasks")));
    return [
      h("time.faint", {}, formatTime(created)),
      statusTag(status),
      ["interrupted", "error"].includes(status) && h("button", { onclick: order("resume") }, icon("play"), w("resume")),
      status === "running" ? h("button", { onclick: order("cancel") }, icon("stop"), w("stop")) : iconButton("trash", w("task.delete"), erase),
    ];
  }

  #orderForm() {
    /** @param {SubmitEvent & {target: Record<"goal" | "model" | "fetch", HTMLInputElement>}} event */
    const onsubmit = async (event) => {
      event.preventDefault();
      if (this.#starting) return;
      this.#starting = true;
      const { goal, model, fetch } = event.target;
      const order = { goal: goal.value, model: model.value.trim(), allow_fetch: fetch.checked };
      await attempt(async () => (location.hash = `#/tasks/${(await apiPost("tasks", order)).id}`));
      this.#starting = false;
    };
    return blankState("tree", w("task.welcome"), h("p", {}, w("task.how")),
      h("form.card.composer", { onsubmit },
        h("textarea", { name: "goal", rows: 3, required: true, placeholder: w("goal.hint"), "aria-label": w("goal"), onkeydown: submitOnEnter }),
        h("footer", {},
          modelField(this.#host.model),
          h("label", {}, h("input", { type: "checkbox", name: "fetch" }), w("allowFetch")),
          h("button.primary", {}, w("task.start")))),
      !this.#host.model && modelAdvice(this.#host));
  }

  #load() {
    if (this.#queued) return this.#loading;
    this.#queued = true;
    return (this.#loading = this.#loading.then(async () => {
      this.#queued = false;
      const id = this.#id;
      const outcome = id && (await apiGet(this.#path).catch((error) => error));
      if (!id || id !== this.#id) return;
      this.#gone = outcome instanceof ServerError && outcome.status === 404;
      if (this.#gone) this.#show(undefined);
      else if (!(outcome instanceof Error)) this.#show(outcome);
    }));
  }

  /** @param {TaskInfo | undefined} task */
  #show(task) {
    this.#task = task;
    if (task?.status === "running") this.#feed ??= new EventFeed(`${this.#path}/events`, String(task.events), () => this.#load());
    else this.#stopFollowing();
    if (task) Object.assign(this.#history.find(({ id }) => id === task.id) ?? {}, { status: task.status });
    this.#redraw();
  }

  #stopFollowing() {
    this.#feed?.close();
    this.#feed = undefined;
  }
}
