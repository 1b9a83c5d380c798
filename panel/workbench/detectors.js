import { copyButton, icon } from "../shared/controls.js";
import { h, patch } from "../shared/dom.js";
import { apiDelete, apiGet, apiPost } from "./client.js";
import { attempt, blankState, confirmThen, iconButton, revealed, sheet, titleBar, toast } from "./widgets.js";
import { w } from "./words.js";

/** @import { Detector } from "./api.js" */

/** @param {Detector} detector */
const detectorTags = ({ tier, hits = 0, set_aside: setAside }) => [
  setAside && h("span.tag.bad", {}, w("setAside")),
  h(`span.tag.${tier === "promoted" ? "good" : "warn"}`, {}, w(`tier.${tier}`)),
  h("span.faint.hits", {}, w("hits", { count: hits })),
];

/** @param {Detector} detector */
const detectorCode = ({ trigger = "", source = "" }) => [h("pre", {}, revealed(trigger)), h("pre", {}, revealed(source))];

/** @param {Detector} detector */
function detectorSheets(detector) {
  const [trigger, source] = detectorCode(detector);
  return [
    h("p.goal", {}, detector.description),
    detector.set_aside && h("p.banner.bad", {}, `${w("setAside")}: ${detector.set_aside}`),
    sheet(w("trigger"), trigger),
    sheet(w("source"), h("div.corner", {}, copyButton(detector.source ?? "")), source),
    sheet(w("tests"), h("div.table-frame", {}, h("table.grid", {},
      h("thead", {}, h("tr", {}, h("th", {}, w("prompt")), h("th", {}, w("expected")))),
      h("tbody", {}, (detector.tests ?? []).map(({ prompt, value }) =>
        h("tr", {}, h("td", {}, prompt), h("td", {}, value === null ? h("span.faint", {}, w("declines")) : h("code", {}, value)))))))),
  ];
}

/** @param {Detector[]} detectors */
function detectorOverview(detectors) {
  const learned = detectors.filter(({ tier }) => tier !== "built-in");
  const builtIn = detectors.filter(({ tier }) => tier === "built-in");
  return [
    h("p.lead", {}, w("detectors.lead")),
    sheet(w("learned"), learned.length === 0
      ? blankState("bolt", w("learned.none"), h("p", {}, w("learned.how")), h("pre", {}, 'foregone detectors learn "Write 14 in Roman numerals"'))
      : h("div.items", {}, learned.map((one) =>
        h("a.item", { href: `#/detectors/${encodeURIComponent(one.name)}` },
          h("div", {}, h("b", {}, one.name), h("p", {}, one.description)), detectorTags(one), icon("chevron"))))),
    sheet(w("builtIn"), h("ul.chips", {}, builtIn.map(({ name }) => h("li.tag.plain", {}, name)))),
  ];
}

export class DetectorsView {
  element = h("div.pane");
  #name = "";
  /** @type {Detector[] | undefined} */
  #detectors;

  /** @param {string} name */
  enter(name) {
    this.#name = name;
  }

  async refresh() {
    this.#detectors = (await apiGet("detectors")).detectors;
  }

  draw() {
    const chosen = this.#detectors?.find(({ name, tier }) => name === this.#name && tier !== "built-in");
    patch(this.element, [
      chosen ? titleBar(chosen.name, this.#controls(chosen)) : titleBar(w("nav.detectors")),
      h("div.scroller", { "data-key": this.#name }, h("div.column.stack", {},
        chosen && h("p.tag-line", {}, h("a", { href: "#/detectors" }, `← ${w("nav.detectors")}`), detectorTags(chosen)),
        chosen ? detectorSheets(chosen) : this.#detectors && detectorOverview(this.#detectors))),
    ]);
  }

  /** @param {Detector} detector */
  #controls(detector) {
    const path = `detectors/${encodeURIComponent(detector.name)}`;
    /** @param {Parameters<typeof toast>} outcome */
    const report = async (...outcome) => {
      await this.refresh();
      this.draw();
      toast(...outcome);
    };
    const runTests = () => attempt(async () => {
      const { passed, reason } = await apiPost(`${path}/test`);
      await (passed ? report(w("tests.pass")) : report(reason, "bad"));
    });
    const promote = () => confirmThen("detector.promote", "promote", detectorCode(detector), async () =>
      report(w("promoted", await apiPost(`${path}/promote`, { confirm: true }))));
    const erase = () => confirmThen("detector.delete", "delete", detector.name, () => apiDelete(path).then(() => (location.hash = "#/detectors")));
    return [
      h("button", { onclick: runTests }, icon("play"), w("tests.run")),
      detector.tier === "candidate" && h("button.primary", { onclick: promote }, w("promote")),
      iconButton("trash", w("detector.delete"), erase, { "data-key": "delete" }),
    ];
  }
}
