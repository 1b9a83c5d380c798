// The workbench's frame: the navigation, and the section that the address names, as `#/SECTION/ID`.
import { troubleText } from "../reuse/view.js";
import { brand, icon, preferenceButtons } from "../shared/controls.js";
import { h, patch } from "../shared/dom.js";
import { startPage } from "../shared/page.js";
import { ChatView } from "./chat.js";
import { apiGet, delay } from "./client.js";
import { DetectorsView } from "./detectors.js";
import { MemoryView } from "./memory.js";
import { PluginsView } from "./plugins.js";
import { TasksView } from "./tasks.js";
import { w } from "./words.js";

/** @import { HostInfo, ToolInfo, View } from "./api.js" */

const REFRESH_MS = 2500;
const SECTION_ICONS = /** @type {const} */ ({ chat: "chat", tasks: "tree", detectors: "bolt", memory: "bookmark", plugins: "blocks" });

const navigation = h("nav.rail");
const troubleLine = h("p.banner.bad.offline", { role: "alert", hidden: true });
const stage = h("div.stage");

/** @param {unknown} error Nothing once the server answers again. */
function showTrouble(error) {
  troubleLine.hidden = !error;
  troubleLine.textContent = error ? troubleText(error) : "";
}

class Workbench {
  #section = "";
  /** @type {Record<string, View>} */
  #views;
  #chat;
  #host;

  /**
   * @param {HostInfo} host
   * @param {ToolInfo[]} tools
   */
  constructor(host, tools) {
    const redraw = () => this.draw();
    this.#host = host;
    this.#chat = new ChatView(host, tools, redraw);
    this.#views = {
      chat: this.#chat,
      tasks: new TasksView(host, redraw),
      detectors: new DetectorsView(),
      memory: new MemoryView(),
      plugins: new PluginsView(),
    };
  }

  followAddress() {
    const [, section, id = ""] = location.hash.split("/");
    this.#views[this.#section]?.leave?.();
    this.#section = Object.hasOwn(this.#views, section) ? section : "chat";
    const view = this.#views[this.#section];
    if (!view.element.isConnected) stage.replaceChildren(view.element);
    view.enter(id);
    this.draw();
    this.refresh();
  }

  async refresh() {
    await this.#views[this.#section].refresh().then(() => showTrouble(null), showTrouble);
    this.draw();
  }

  draw() {
    const view = this.#views[this.#section];
    view.draw();
    const preferences = preferenceButtons(() => {
      this.#chat.drawMessages();
      this.draw();
    });
    const { workspace, version } = this.#host;
    patch(navigation, [
      h("header", { title: `Foregone ${version}` }, brand()),
      h("div.sections", {},
        Object.entries(SECTION_ICONS).map(([name, picture], at) =>
          h("a.side-link", { href: `#/${name}`, title: `Alt+${at + 1}`, "aria-current": name === this.#section && "true" }, icon(picture), w(`nav.${name}`))),
        h("a.side-link", { href: "/plugins/harnessmm/panel" }, icon("shield"), w("nav.reuse"))),
      h("div.history", {}, view.list?.()),
      h("footer", {}, h("span.clip.faint", { title: workspace }, workspace.split("/").at(-1)), preferences),
    ]);
    document.title = `${view.element.querySelector("h1")?.textContent} · Foregone`;
  }
}

async function openWorkbench() {
  for (;; await delay(REFRESH_MS)) {
    try {
      const [host, { tools }] = await Promise.all([apiGet("host"), apiGet("tools")]);
      return new Workbench(host, tools);
    } catch (error) {
      showTrouble(error);
    }
  }
}

startPage();
const closeMenu = () => document.body.classList.remove("menu-open");
document.body.append(navigation, h("div.veil", { onclick: closeMenu }), h("main", {}, troubleLine, stage));
navigation.addEventListener("click", ({ target }) => /** @type {Element} */ (target).closest("a") && closeMenu());

const workbench = await openWorkbench();
workbench.followAddress();
addEventListener("hashchange", () => workbench.followAddress());
addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeMenu();
  const section = event.altKey && !event.ctrlKey && /^\d$/.test(event.key) && Object.keys(SECTION_ICONS)[Number(event.key) - 1];
  if (!section) return;
  event.preventDefault();
  location.hash = `#/${section}`;
});
for (;;) {
  await delay(REFRESH_MS);
  if (!document.hidden) await workbench.refresh();
}
