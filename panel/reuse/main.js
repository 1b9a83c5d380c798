// The panel as a page of its own: a bar with the scope and the preferences, over the view.
import { brand, icon, preferenceButtons } from "../shared/controls.js";
import { h, patch } from "../shared/dom.js";
import { startPage } from "../shared/page.js";
import { reuseState } from "./overview.js";
import { t } from "./phrases.js";
import { ReuseView } from "./view.js";

const topBar = h("nav.top-bar");
const view = new ReuseView(drawTopBar);

const followAddress = () => view.follow(new URLSearchParams(location.search).get("session") ?? "");

/** @param {{target: HTMLSelectElement}} event */
function chooseSession({ target: { value: session } }) {
  history.pushState(null, "", session ? `?${new URLSearchParams({ session })}` : location.pathname);
  followAddress();
}

function sessionPicker() {
  const names = new Map([["", t("allSessions")]]);
  for (const { id, title } of view.data?.sessions ?? []) names.set(id, title ? `${title} · ${id}` : id);
  if (!names.has(view.session)) names.set(view.session, view.session);
  return h("select", { "aria-label": t("scope"), onchange: chooseSession },
    [...names].map(([id, name]) => h("option", { "data-key": id, value: id, selected: id === view.session }, name)));
}

function liveButton() {
  const attributes = { title: t("pauseHint"), "aria-pressed": String(view.paused), onclick: () => view.pause(!view.paused) };
  if (view.paused) return h("button.quiet", attributes, icon("pause"), t("paused"));
  return h(`button.quiet.${view.trouble ? "bad" : "good"}`, attributes, h("span.dot"), t(view.trouble ? "offline" : "live"));
}

function drawTopBar() {
  document.title = `${t(view.data ? `state.${reuseState(view.data.status)}` : "title")} · Foregone`;
  patch(topBar, [h("a.home", { href: "/" }, brand()), h("span.crumb", {}, t("title")), sessionPicker(), liveButton(), ...preferenceButtons(() => view.draw())]);
}

startPage();
document.body.append(topBar, h("main", {}, view.element));
drawTopBar();
followAddress();
addEventListener("popstate", followAddress);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  view.element.querySelector("input")?.focus();
});
