import { h, patch } from "../shared/dom.js";
import { formatTime } from "../shared/i18n.js";
import { apiDelete, apiGet } from "./client.js";
import { blankState, confirmThen, iconButton, titleBar } from "./widgets.js";
import { w } from "./words.js";

/** @import { Fact } from "./api.js" */

const FACTS_SHOWN = 500;

export class MemoryView {
  element = h("div.pane");
  /** @type {Fact[] | undefined} */
  #facts;
  #words = "";

  enter() {}

  async refresh() {
    this.#facts = (await apiGet("memory")).facts;
  }

  draw() {
    const none = this.#facts?.length === 0 && blankState("bookmark", w("memory.none"), h("p", {}, w("memory.how")));
    patch(this.element, [
      titleBar(w("nav.memory")),
      h("div.scroller", {}, h("div.column.stack", {}, none || (this.#facts && this.#factList(this.#facts)))),
    ]);
  }

  /** @param {Fact[]} facts */
  #factList(facts) {
    /** @param {{target: HTMLInputElement}} event */
    const oninput = ({ target }) => {
      this.#words = target.value;
      this.draw();
    };
    const found = facts.filter(({ text }) => text.toLowerCase().includes(this.#words.trim().toLowerCase()));
    return [
      h("p.lead", {}, w("memory.lead")),
      h("input", { type: "search", value: this.#words, placeholder: w("search"), "aria-label": w("search"), oninput }),
      found.length > 0 && h("section.card.sheet", {}, h("ul.items", {}, found.slice(0, FACTS_SHOWN).map((fact) => this.#factRow(fact)))),
      h("p.faint", {}, w("memory.count", { shown: Math.min(found.length, FACTS_SHOWN), count: facts.length })),
    ];
  }

  /** @param {Fact} fact */
  #factRow({ id, text, workspace, created }) {
    const forget = () => confirmThen("memory.forget", "forget", text, async () => {
      await apiDelete(`memory/${id}`);
      await this.refresh();
      this.draw();
    });
    return h("li.item", { "data-key": id },
      h("div.fact", {}, text),
      !workspace && h("span.tag.accent", {}, w("everywhere")),
      h("time.faint", {}, formatTime(created)),
      iconButton("trash", w("memory.forget"), forget));
  }
}
