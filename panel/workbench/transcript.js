// A session's events, folded into messages. Only the messages that an event touches are drawn again.
import { copyButton, icon } from "../shared/controls.js";
import { h, patch } from "../shared/dom.js";
import { callRow } from "./calls.js";
import { Prose } from "./prose.js";
import { noModelTag } from "./widgets.js";
import { w } from "./words.js";

/** @import { Assistant, SessionEvent, SessionState, Usage } from "./api.js" */
/** @import { CallRecord } from "./calls.js" */

class Message {
  /**
   * @param {string} kind
   * @param {() => (Node | string | false | undefined)[]} content
   */
  constructor(kind, content) {
    this.element = h(`div.message.${kind}`);
    this.content = content;
  }

  draw() {
    patch(this.element, [...h("div", {}, this.content()).childNodes]);
  }
}

/** @typedef {Omit<Assistant, "type" | "calls" | "usage"> & {calls: CallRecord[], logged: boolean}} Reply */

export class Transcript {
  element = h("div.transcript", { role: "log", "aria-live": "off" });
  /** @type {SessionState} */
  state = { type: "state", activity: "idle", notices: [] };
  totals = { requests: 0, noModel: 0, input: 0, cached: 0, output: 0 };
  model = "";
  lastPrompt = "";
  /** Who wrote the last message, if that is an answer: `model`, `reuse` or `zero-model`. */
  answeredBy = "";
  /** @type {Map<string, CallRecord & {message: Message}>} */
  calls = new Map();

  /** @type {Message[]} */
  #messages = [];
  /** @type {Set<Message>} */
  #changed = new Set();
  /** @type {{reply: Reply, message: Message} | undefined} */
  #draft;
  /** @type {Message | undefined} */
  #calling;
  #headlines;

  /** @param {Map<string, string>} headlines By tool, the argument that says most. */
  constructor(headlines) {
    this.#headlines = headlines;
  }

  /** @param {SessionEvent[]} events */
  take(events) {
    for (const event of events) this.#fold(event);
    for (const message of this.#changed) message.draw();
    this.#changed.clear();
  }

  drawAll() {
    for (const message of this.#messages) message.draw();
  }

  /** @param {SessionEvent} event */
  #fold(event) {
    switch (event.type) {
      case "state":
        this.state = event;
        return this.#calling && this.#changed.add(this.#calling);
      case "text_delta":
      case "reasoning_delta":
        this.#draft ??= this.#addReply();
        this.#draft.reply[event.type === "text_delta" ? "text" : "reasoning"] += event.text;
        return this.#changed.add(this.#draft.message);
      case "assistant":
        return this.#finishReply(event);
    }
    // Whatever else comes, the reply that was streaming in has broken off.
    this.#draft?.message.element.remove();
    this.#draft = undefined;
    return this.#foldEntry(event);
  }

  /** @param {SessionEvent} event */
  #foldEntry(event) {
    if (event.type === "user") {
      this.lastPrompt = event.text;
      this.answeredBy = "";
      this.#add("from-user", () => [event.text]);
    } else if (event.type === "tool_result" || event.type === "note") {
      const record = this.calls.get(event.call_id);
      if (event.type === "note") record?.notes.push(event.text);
      else if (record) record.result = event;
      if (record) this.#changed.add(record.message);
    } else if (event.type === "prefix") {
      const model = event.model ?? "";
      if (this.lastPrompt && model !== this.model) this.#add("divider", () => [model]);
      this.model = model;
    } else if (event.type === "aside") {
      this.#count(event.usage);
      this.#add("divider", () => [w("aside", { purpose: event.purpose })]);
    } else if (event.type === "compaction" || event.type === "resumption") {
      this.#add("divider", () => [w(event.type)]);
    }
  }

  /** @param {Assistant} entry */
  #finishReply(entry) {
    const { reply, message } = this.#draft ?? this.#addReply();
    const calls = entry.calls.map((call) => ({ call, reused: Boolean(entry.origin), notes: [], message }));
    Object.assign(reply, { reasoning: "", ...entry, calls, logged: true });
    for (const record of calls) this.calls.set(record.call.id, record);
    if (entry.origin) this.totals.noModel++;
    else this.#count(entry.usage);
    this.answeredBy = calls.length > 0 ? "" : (entry.origin ?? "model");
    this.#draft = undefined;
    this.#calling = message;
    this.#changed.add(message);
  }

  /** @param {Usage} usage */
  #count(usage) {
    this.totals.requests++;
    for (const name of /** @type {const} */ (["input", "cached", "output"])) this.totals[name] += usage[name];
  }

  /**
   * @param {string} kind
   * @param {Message["content"]} content
   */
  #add(kind, content) {
    const message = new Message(kind, content);
    this.#messages.push(message);
    this.#changed.add(message);
    this.element.append(message.element);
    return message;
  }

  #addReply() {
    /** @type {Reply} */
    const reply = { text: "", reasoning: "", calls: [], logged: false };
    const prose = new Prose(() => message.draw());
    const message = this.#add("from-agent", () => [
      Boolean(reply.reasoning) && h("details.thought", {},
        h("summary", {}, w(reply.logged || reply.text ? "thought" : "thinking"), icon("chevron")), h("p", {}, reply.reasoning)),
      // A computed value is exact, and no Markdown.
      reply.text && (reply.origin === "zero-model" ? h("div.prose.unparsed", {}, reply.text) : prose.node(reply.text)),
      ...reply.calls.map((record) =>
        callRow(record, this.#headlines.get(record.call.name), this.#pendingStatus(record, reply))),
      reply.logged && reply.calls.length === 0 && h("footer", {},
        copyButton(reply.text),
        reply.origin && noModelTag(w(["reuse", "routine"].includes(reply.origin) ? "answer.reuse" : "answer.by", { name: reply.mark ?? reply.origin }))),
    ]);
    return { reply, message };
  }

  /**
   * @param {CallRecord} record
   * @param {Reply} reply
   */
  #pendingStatus(record, reply) {
    if (this.state.approval?.call_id === record.call.id) return "asking";
    return this.state.activity === "running" && reply.calls.find(({ result }) => !result) === record ? "running" : "waiting";
  }
}
