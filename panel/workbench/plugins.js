import { icon } from "../shared/controls.js";
import { h, patch } from "../shared/dom.js";
import { apiGet } from "./client.js";
import { sheet, titleBar } from "./widgets.js";
import { w } from "./words.js";

/** @import { PluginInfo, ToolInfo } from "./api.js" */

/** @type {Record<string, string>} */
const EFFECT_TONES = { reads: "plain", changes_workspace: "accent", leaves_sandbox: "warn" };

/** @param {ToolInfo} tool */
const toolRow = ({ name, description, effect, parameters }) =>
  h("details", { "data-key": name },
    h("summary.item", {},
      h("div", {}, h("b.mono", {}, name), h("p", {}, description)),
      h(`span.tag.${EFFECT_TONES[effect]}`, {}, w(`effect.${effect}`)),
      icon("chevron")),
    h("pre", {}, JSON.stringify(parameters, null, 2)));

/** @param {PluginInfo} plugin */
function pluginRow({ id, summary, mounted, disabled }) {
  const [tone, state] = disabled ? ["warn", "disabled"] : mounted ? ["good", "mounted"] : ["plain", "unmounted"];
  return h("li.item", { "data-key": id }, h("div", {}, h("b.mono", {}, id), h("p", {}, summary)), h(`span.tag.${tone}`, {}, w(`plugin.${state}`)));
}

export class PluginsView {
  element = h("div.pane");
  /** @type {PluginInfo[]} */
  #plugins = [];
  /** @type {ToolInfo[]} */
  #tools = [];

  enter() {}

  async refresh() {
    [{ plugins: this.#plugins }, { tools: this.#tools }] = await Promise.all([apiGet("plugins"), apiGet("tools")]);
    this.#plugins.sort((a, b) => Number(b.mounted) - Number(a.mounted));
  }

  draw() {
    patch(this.element, [
      titleBar(w("nav.plugins")),
      h("div.scroller", {}, h("div.column.stack", {},
        h("p.lead", {}, w("plugins.lead")),
        sheet(w("tools"), h("div.items", {}, this.#tools.map(toolRow))),
        sheet(w("plugins"), h("ul.items", {}, this.#plugins.map(pluginRow))))),
    ]);
  }
}
