// What several sections of the workbench are made of.
import { troubleText } from "../reuse/view.js";
import { icon } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { formatNumber } from "../shared/i18n.js";
import { stored } from "../shared/page.js";
import { w } from "./words.js";

/** @import { IconName } from "../shared/controls.js" */
/** @import { Child } from "../shared/dom.js" */

const TOAST_MS = 8000;

/** @type {Record<string, [tone: string, icon: IconName]>} */
const STATUS_LOOKS = {
  running: ["accent", "spinner"],
  waiting: ["plain", "clock"],
  asking: ["warn", "shield"],
  done: ["good", "check"],
  passed: ["good", "check"],
  failed: ["bad", "cross"],
  error: ["bad", "alert"],
  denied: ["warn", "cross"],
  interrupted: ["warn", "pause"],
  skipped: ["plain", "dash"],
};

/** @param {string} status */
export function statusIcon(status) {
  const [tone, name] = STATUS_LOOKS[status];
  return h(`span.status-icon.${tone}`, { role: "img", "aria-label": w(`status.${status}`), title: w(`status.${status}`) }, icon(name));
}

/** @param {string} status */
export const statusTag = (status) => h(`span.tag.${STATUS_LOOKS[status][0]}`, {}, icon(STATUS_LOOKS[status][1]), w(`status.${status}`));

/** @param {string} text */
export const noModelTag = (text) => h("span.tag.good.no-model", { title: w("noModel.hint") }, icon("bolt"), text);

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => void} onclick
 * @param {import("../shared/dom.js").Attributes} [more]
 */
export const iconButton = (name, label, onclick, more = {}) =>
  h("button.quiet", { type: "button", "aria-label": label, title: label, onclick, ...more }, icon(name));

/**
 * @param {string} title
 * @param {Child[]} rest
 */
export const titleBar = (title, ...rest) =>
  h("header.title-bar", {},
    iconButton("menu", w("menu"), () => document.body.classList.toggle("menu-open"), { class: "quiet menu-button" }),
    h("h1.clip", {}, title),
    ...rest);

/**
 * @param {IconName} name
 * @param {string} title
 * @param {Child[]} rest
 */
export const blankState = (name, title, ...rest) => h("div.blank", {}, h("span.badge", {}, icon(name)), h("h2", {}, title), ...rest);

/**
 * A row in the list under the navigation.
 * @param {string} href
 * @param {Child[]} children
 */
export const sideLink = (href, ...children) =>
  h("a.side-link", { "data-key": href, href, "aria-current": location.hash === href && "page" }, ...children);

/**
 * @param {string} title
 * @param {Child[]} body
 */
export const sheet = (title, ...body) => h("section.card.sheet", { "data-key": title, "aria-label": title }, h("h2", {}, title), ...body);

/** @param {[name: string, value: string | number][]} facts */
export const factList = (facts) =>
  h("dl.facts", {}, facts.map(([name, value]) => [h("dt", {}, name), h("dd", {}, typeof value === "number" ? formatNumber(value) : value)]));

/**
 * @param {string} text
 * @param {string} tone
 */
export function toast(text, tone = "good") {
  document.querySelector(".toast")?.remove();
  const note = h(`p.toast.card.${tone}`, { role: "alert", onclick: () => note.remove() }, h("span.dot"), text);
  document.body.append(note);
  setTimeout(() => note.remove(), TOAST_MS);
}

/**
 * Runs what the user has asked for, and tells them if it fails.
 * @param {() => Promise<unknown>} action
 */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(troubleText(error), "bad");
  }
}

/**
 * Shows a modal dialog, and gives the value of the button that closed it; empty for Escape.
 * @param {string} title
 * @param {Child} body
 * @param {Child} buttons
 * @returns {Promise<string>}
 */
export function showDialog(title, body, buttons) {
  const dialog = /** @type {HTMLDialogElement} */ (h("dialog.card", { "aria-label": title },
    h("h2", {}, title), h("div.dialog-body", {}, body), h("form", { method: "dialog" }, buttons)));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(dialog.returnValue);
  }));
}

/**
 * Asks first. `phrase` and `phrase.what` word the question, and `verb` the button.
 * @param {string} phrase
 * @param {string} verb
 * @param {Child} subject
 * @param {() => Promise<unknown>} action
 */
export async function confirmThen(phrase, verb, subject, action) {
  const answer = await showDialog(w(phrase), [h("p", {}, w(`${phrase}.what`)), h("div.subject", {}, subject)], [
    h("button", { autofocus: true }, w("cancel")),
    h(verb === "promote" ? "button.primary" : "button.danger", { value: "yes" }, w(verb)),
  ]);
  if (answer) await attempt(action);
}

/**
 * Text with what would be invisible, or would reorder it, written as escapes.
 * @param {string} text
 */
export const revealed = (text) =>
  text.replace(/(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);

/**
 * Enter sends, unless it ends the composing of a character or comes with Shift.
 * @param {KeyboardEvent & {target: HTMLTextAreaElement}} event
 */
export function submitOnEnter(event) {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  event.target.form?.requestSubmit();
}

/**
 * The field `model` of a form. Where the server has no model, it recalls the one that was last typed.
 * @param {string} serverModel
 */
export function modelField(serverModel) {
  const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => stored("model", target.value.trim());
  const field = { name: "model", value: serverModel || stored("model"), placeholder: "provider/model", spellcheck: "false" };
  return h("input.mono", { ...field, "aria-label": w("model"), title: w("model"), onchange });
}
