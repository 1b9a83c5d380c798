// The chat's right sidebar: decision reuse in this session, and the session's own figures.
import { ReuseView } from "../reuse/view.js";
import { h, patch } from "../shared/dom.js";
import { formatBriefly } from "../shared/i18n.js";
import { stored } from "../shared/page.js";
import { callSubject, diffCounts, diffLines } from "./calls.js";
import { factList, iconButton, sheet } from "./widgets.js";
import { w } from "./words.js";

/** @import { Transcript } from "./transcript.js" */

const INSPECTOR_TABS = ["harnessmm", "session"];
const roomForInspector = matchMedia("(min-width: 1200px)");

/** @param {Transcript} transcript */
function changedFiles({ calls }) {
  /** @type {Map<string, string[]>} */
  const files = new Map();
  for (const { call, result } of calls.values()) {
    if (!result?.diff) continue;
    const path = callSubject(call, "path");
    files.set(path, [...(files.get(path) ?? []), ...diffLines(result.diff)]);
  }
  if (files.size === 0) return h("p.faint", {}, w("files.none"));
  return h("ul.changed-files", {}, [...files].map(([path, lines]) => h("li", {}, h("code.clip", { title: path }, path), diffCounts(lines))));
}

/**
 * @param {string} id
 * @param {Transcript} transcript
 */
function sessionSheets(id, transcript) {
  const { totals, model, state: { context } } = transcript;
  return [
    sheet(w("usage"), factList([
      [w("usage.requests"), totals.requests],
      [w("usage.noModel"), totals.noModel],
      [w("usage.input"), totals.input],
      [w("usage.cached"), totals.cached],
      [w("usage.output"), totals.output],
      [w("usage.context"), context ? `${formatBriefly(context.tokens)} / ${formatBriefly(context.window)}` : "—"],
    ])),
    sheet(w("files"), changedFiles(transcript)),
    sheet(w("tab.session"), factList([["ID", id], [w("model"), model || "—"]])),
  ];
}

export class Inspector {
  #tabs = h("header");
  #details = h("div.inspector-body", { role: "tabpanel" });
  #reuse = new ReuseView(() => {});
  #reusePane = h("div.inspector-body", { role: "tabpanel" }, this.#reuse.element);
  element = h("aside.inspector", {}, this.#tabs, this.#reusePane, this.#details);
  open = roomForInspector.matches && stored("inspector") !== "closed";
  #tab = INSPECTOR_TABS[0];
  #redraw;

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.#redraw = redraw;
  }

  toggle() {
    this.open = !this.open;
    if (roomForInspector.matches) stored("inspector", this.open ? "open" : "closed");
    this.#redraw();
  }

  /**
   * @param {string} id Empty if there is no session to show.
   * @param {Transcript} transcript
   */
  draw(id, transcript) {
    this.element.hidden = !this.open || !id;
    this.#reusePane.hidden = this.#tab !== "harnessmm";
    this.#details.hidden = !this.#reusePane.hidden;
    this.#followReuse(this.element.hidden || this.#reusePane.hidden ? "" : id);
    if (this.element.hidden) return;
    patch(this.#tabs, [
      h("div.tabs", { role: "tablist" }, INSPECTOR_TABS.map((tab) =>
        h("button.quiet", { role: "tab", "aria-selected": String(tab === this.#tab), onclick: () => this.#choose(tab) }, w(`tab.${tab}`)))),
      iconButton("cross", w("close"), () => this.toggle()),
    ]);
    if (!this.#details.hidden) patch(this.#details, sessionSheets(id, transcript));
  }

  /** @param {string} tab */
  #choose(tab) {
    this.#tab = tab;
    this.#redraw();
  }

  /** @param {string} id Empty while the figures are out of sight. */
  #followReuse(id) {
    const reuse = this.#reuse;
    if (id && (reuse.paused || reuse.session !== id)) {
      if (reuse.session !== id) reuse.data = undefined;
      reuse.session = id;
      reuse.pause(false);
    }
    reuse.paused = !id;
  }
}
