import { copyButton, icon } from "../shared/controls.js";
import { h, patch } from "../shared/dom.js";
import { approvalCard } from "./calls.js";
import { apiDelete, apiGet, apiPost, EventFeed } from "./client.js";
import { Inspector } from "./inspector.js";
import { Transcript } from "./transcript.js";
import { welcome } from "./welcome.js";
import { attempt, blankState, confirmThen, iconButton, modelField, showDialog, sideLink, statusIcon, submitOnEnter, titleBar } from "./widgets.js";
import { w } from "./words.js";

/** @import { HostInfo, SessionEvent, SessionInfo, ToolInfo } from "./api.js" */

const NEAR_END_PIXELS = 60;
const SESSIONS_A_PAGE = 100;

export class ChatView {
  #bar = h("div");
  #opening = h("div.opening");
  #ending = h("div.ending", { "aria-live": "polite" });
  #column = h("div.column");
  #scroller = h("div.scroller", { tabindex: 0 }, this.#column);
  #dock = h("div.dock");
  #inspector = new Inspector(() => this.draw());
  element = h("div.chat", {}, h("div.pane", {}, this.#bar, this.#scroller, this.#dock), this.#inspector.element);

  #id = "";
  #gone = false;
  #atEnd = true;
  #sending = false;
  #listed = SESSIONS_A_PAGE;
  /** @type {SessionInfo[]} */
  #sessions = [];
  /** @type {SessionInfo | undefined} */
  #info;
  /** @type {Map<string, string>} What was typed and not sent, by session. */
  #unsent = new Map();
  /** @type {Map<string, string>} */
  #headlines;
  #transcript;
  /** @type {EventFeed | undefined} */
  #feed;
  #host;
  #redraw;

  /**
   * @param {HostInfo} host
   * @param {ToolInfo[]} tools
   * @param {() => void} redraw
   */
  constructor(host, tools, redraw) {
    this.#host = host;
    this.#redraw = redraw;
    this.#headlines = new Map(tools.map(({ name, headline }) => [name, headline]));
    this.#transcript = new Transcript(this.#headlines);
    const scroller = this.#scroller;
    let lastTop = 0;
    scroller.addEventListener("scroll", () => {
      const near = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_END_PIXELS;
      this.#atEnd = near || (this.#atEnd && scroller.scrollTop >= lastTop);
      lastTop = scroller.scrollTop;
    });
    // What the user opens is to stay where it is.
    this.#column.addEventListener("click", ({ target }) => (this.#atEnd &&= !(/** @type {Element} */ (target).closest("summary"))));
    const keepAtEnd = new ResizeObserver(() => this.#id && this.#atEnd && scroller.scrollTo(0, scroller.scrollHeight));
    for (const part of [scroller, this.#column]) keepAtEnd.observe(part);
    this.element.addEventListener("keydown", (event) => event.key === "Escape" && !event.isComposing && this.#busy && this.#stop());
  }

  get #path() {
    return `sessions/${encodeURIComponent(this.#id)}`;
  }

  get #busy() {
    return this.#transcript.state.activity !== "idle";
  }

  get #prompt() {
    return this.#dock.querySelector("textarea");
  }

  /** @param {string} id */
  enter(id) {
    this.#id = id;
    this.#info = undefined;
    this.#gone = false;
    this.#atEnd = true;
    this.#transcript = new Transcript(this.#headlines);
    this.#column.replaceChildren(this.#opening, this.#transcript.element, this.#ending);
    if (id) this.#feed = new EventFeed(`${this.#path}/events`, "", (events) => this.#take(events));
    this.draw();
    this.#type(this.#unsent.get(id) ?? "");
  }

  leave() {
    this.#feed?.close();
    this.#unsent.set(this.#id, this.#prompt?.value ?? "");
    this.#inspector.draw("", this.#transcript);
  }

  async refresh() {
    const id = this.#id;
    this.#sessions = (await apiGet(`sessions?limit=${this.#listed}`)).sessions;
    let info = this.#sessions.find((one) => one.id === id);
    if (id && !info) info = await apiGet(this.#path).catch(() => undefined);
    if (id === this.#id) this.#info = info;
  }

  list() {
    const showMore = () => {
      this.#listed += SESSIONS_A_PAGE;
      this.#update();
    };
    return [
      h("a.side-link.fresh", { href: "#/chat" }, icon("plus"), w("chat.new")),
      ...this.#sessions.map(({ id, title, activity }) =>
        sideLink(`#/chat/${id}`, h("span.clip", {}, title || w("chat.untitled")), activity !== "idle" && statusIcon(activity === "waiting" ? "asking" : "running"))),
      ...(this.#sessions.length === this.#listed ? [h("button.quiet", { onclick: showMore }, w("more"))] : []),
    ];
  }

  draw() {
    const shown = this.#gone ? "" : this.#id;
    const { approval } = this.#transcript.state;
    const foreign = this.#info && this.#info.workspace !== this.#host.workspace;
    patch(this.#bar, [titleBar(this.#info?.title || w(this.#id ? "nav.chat" : "chat.new"),
      shown && !foreign && iconButton("terminal", w("chat.handOver"), () => this.#handOver()),
      shown && iconButton("trash", w("chat.delete"), () => this.#delete()),
      shown && iconButton("sidebar", w("sidebar"), () => this.#inspector.toggle(), { "aria-pressed": String(this.#inspector.open) }))]);
    if (this.#gone) patch(this.#opening, [blankState("chat", w("chat.gone"))]);
    else patch(this.#opening, this.#id ? [] : [welcome(this.#host, (prompt) => this.#type(prompt))]);
    patch(this.#ending, shown && !foreign ? this.#endingNotes() : []);
    patch(this.#dock, [
      ...(approval ? [approvalCard(approval, (choice, reason) => this.#answer(approval.id, choice, reason))] : []),
      ...(foreign ? [h("p.faint", {}, w("chat.foreign"))] : []),
      this.#composer(this.#gone || Boolean(foreign)),
    ]);
    this.#inspector.draw(shown, this.#transcript);
  }

  /** For a change of language. */
  drawMessages() {
    this.#transcript.drawAll();
  }

  #endingNotes() {
    const { state, answeredBy, lastPrompt } = this.#transcript;
    const notes = state.notices.map((text) => h("p.faint", {}, text));
    if (state.activity === "running") return [...notes, h("p.working", {}, statusIcon("running"), w("working"))];
    if (this.#busy) return notes;
    const error = state.result?.error;
    if (error && error !== "interrupted") notes.push(h("p.banner.bad", { role: "alert" }, error));
    if (lastPrompt && !answeredBy) {
      notes.push(h("p.working", {}, error === "interrupted" && w("stopped"), h("button", { onclick: () => this.#startTurn({}) }, icon("play"), w("resume"))));
    } else if (answeredBy === "zero-model") {
      notes.push(h("button.quiet", { onclick: () => this.#startTurn({ prompt: lastPrompt, answerer: "model" }) }, w("askModel")));
    }
    return notes;
  }

  /** @param {boolean} hidden */
  #composer(hidden) {
    /** @param {SubmitEvent} event */
    const onsubmit = (event) => {
      event.preventDefault();
      const prompt = this.#prompt?.value.trim();
      if (prompt && !this.#busy) this.#startTurn({ prompt }, () => this.#type(""));
    };
    return h("form.card.composer", { onsubmit, hidden },
      h("textarea", { rows: 1, placeholder: w("prompt.hint"), "aria-label": w("prompt"), onkeydown: submitOnEnter }),
      h("footer", {},
        modelField(this.#host.model),
        this.#busy
          ? iconButton("stop", w("stop"), () => this.#stop(), { class: "primary round", "data-key": "stop" })
          : h("button.primary.round", { "aria-label": w("send"), title: w("send") }, icon("up"))));
  }

  /** @param {string} text */
  #type(text) {
    if (!this.#prompt) return;
    this.#prompt.value = text;
    if (!matchMedia("(pointer: coarse)").matches) this.#prompt.focus();
  }

  /** @param {SessionEvent[]} events */
  #take(events) {
    const before = this.#transcript.state.activity;
    this.#gone ||= events.some(({ type }) => type === "deleted");
    this.#transcript.take(this.#gone ? [{ type: "state", activity: "idle", notices: [] }] : events);
    this.#transcript.element.hidden = this.#gone;
    if (before !== this.#transcript.state.activity) this.#update();
    this.draw();
  }

  #update() {
    this.refresh().then(this.#redraw, () => {});
  }

  /**
   * @param {{prompt?: string, answerer?: string}} order
   * @param {() => void} [onAccepted]
   */
  async #startTurn(order, onAccepted) {
    if (this.#sending) return;
    this.#sending = true;
    await attempt(async () => {
      const model = /** @type {HTMLInputElement} */ (this.#dock.querySelector("[name=model]")).value.trim();
      const id = this.#id || (await apiPost("sessions")).id;
      await apiPost(`sessions/${id}/turns`, { ...order, model: model || undefined });
      onAccepted?.();
      this.#atEnd = true;
      location.hash = `#/chat/${id}`;
    });
    this.#sending = false;
  }

  #stop() {
    attempt(() => apiPost(`${this.#path}/cancel`));
  }

  /**
   * @param {string} approval
   * @param {string} choice
   * @param {string} [reason]
   */
  #answer(approval, choice, reason) {
    attempt(() => apiPost(`${this.#path}/approvals/${approval}`, { choice, reason }));
    this.#prompt?.focus();
  }

  #handOver() {
    const command = `foregone chat --resume ${this.#id}`;
    attempt(async () => {
      await apiPost(`${this.#path}/release`);
      const body = [h("p", {}, w("chat.handOver.how", { workspace: this.#host.workspace })), h("p.command", {}, h("code", {}, command), copyButton(command))];
      await showDialog(w("chat.handOver"), body, h("button", { autofocus: true }, w("close")));
    });
  }

  #delete() {
    const path = this.#path;
    confirmThen("chat.delete", "delete", this.#info?.title, async () => {
      await apiDelete(path);
      location.hash = "#/chat";
    });
  }
}
