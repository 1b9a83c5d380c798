// What a new chat shows.
import { icon } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { blankState } from "./widgets.js";
import { w } from "./words.js";

/** @import { HostInfo } from "./api.js" */

const EXAMPLES = ["example.explain", "example.test", "example.prime", "example.units"];

/** @param {HostInfo} host */
export function modelAdvice({ providers }) {
  return h("section.card.advice", {},
    h("h3", {}, w("noModel.title")),
    h("p", {}, w("noModel.how")),
    h("pre", {}, "export DEEPSEEK_API_KEY=…\nforegone serve -m deepseek/deepseek-flash"),
    h("ul", {}, providers.map(({ name, key_variable, ready }) =>
      h(`li.tag.${ready ? "good" : "plain"}`, {}, ready && icon("check"), `${name}/`, !ready && ` · ${key_variable}`))));
}

/**
 * @param {HostInfo} host
 * @param {(prompt: string) => void} choose
 */
export const welcome = (host, choose) =>
  blankState("mark", w("welcome"),
    h("p", {}, h("code", {}, host.workspace)),
    h("div.examples", {}, EXAMPLES.slice(host.model ? 0 : 2).map((key) => h("button", { onclick: () => choose(w(key)) }, w(key)))),
    !host.model && modelAdvice(host));
