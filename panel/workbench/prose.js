// Markdown. The server parses it, and elements are built from the tree, so no text is ever read as HTML.
import { copyButton } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { apiPost, delay } from "./client.js";

/** @import { Markup } from "./api.js" */

const PARSE_GAP_MS = 50;
const TEXTS_A_REQUEST = 200;
const CHARACTERS_A_REQUEST = 1_000_000;

/**
 * @param {Markup | string} node
 * @returns {Node | string}
 */
function markupNode(node) {
  if (typeof node === "string") return node;
  const [tag, attributes, ...children] = node;
  const away = tag === "a" && { target: "_blank", rel: "noopener noreferrer", title: attributes.href };
  const element = h(tag, { ...attributes, ...away }, children.map(markupNode));
  if (tag === "table") return h("div.table-frame", {}, element);
  if (tag !== "pre") return element;
  return h("div.code-block", {}, h("header", {}, h("span", {}, attributes["data-language"]), copyButton(element.textContent ?? "")), element);
}

/** One text, which may grow. It is plain until its tree has come. */
export class Prose {
  /** @type {Set<Prose>} */
  static #stale = new Set();
  static #parsing = false;

  #text = "";
  #parsed = "";
  /** @type {Markup | undefined} */
  #tree;
  #onParsed;

  /** @param {() => void} onParsed */
  constructor(onParsed) {
    this.#onParsed = onParsed;
  }

  /** @param {string} text */
  node(text) {
    if (text !== this.#text && text.length <= CHARACTERS_A_REQUEST) {
      Prose.#stale.add(this);
      Prose.#parseAll();
    }
    this.#text = text;
    if (!this.#tree || !text.startsWith(this.#parsed) || text.length > CHARACTERS_A_REQUEST) return h("div.prose.unparsed", {}, text);
    return h("div.prose", {}, markupNode(this.#tree));
  }

  static async #parseAll() {
    if (Prose.#parsing) return;
    Prose.#parsing = true;
    await delay(0);
    while (Prose.#stale.size > 0) await Prose.#parse(Prose.#takeBatch());
    Prose.#parsing = false;
  }

  /** The newest first, since those are in sight. */
  static #takeBatch() {
    let characters = 0;
    const batch = [...Prose.#stale].reverse().slice(0, TEXTS_A_REQUEST)
      .filter((prose, at) => (characters += prose.#text.length) <= CHARACTERS_A_REQUEST || at === 0);
    for (const prose of batch) Prose.#stale.delete(prose);
    return batch;
  }

  /** @param {Prose[]} batch */
  static async #parse(batch) {
    const texts = batch.map((prose) => prose.#text);
    const { trees } = await apiPost("markdown", { texts }).catch(() => ({ trees: [] }));
    batch.forEach((prose, at) => {
      prose.#tree = trees[at];
      prose.#parsed = texts[at];
      prose.#onParsed();
    });
    await delay(PARSE_GAP_MS);
  }
}
