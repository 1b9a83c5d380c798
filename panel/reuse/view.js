// The panel without its page. It fits any container, down to a sidebar; view.css goes with it.
import { h, patch } from "../shared/dom.js";
import { callServer, ServerError } from "../shared/page.js";
import { bankSection } from "./banks.js";
import { certificateCard, keepOpenCertificates } from "./certificates.js";
import { eventCard } from "./events.js";
import { auditCard, figures, policyCard, provenanceCard, routineNote, stateHeading } from "./overview.js";
import { bars, card } from "./parts.js";
import { t } from "./phrases.js";
import { trendCard } from "./trend.js";

/** @import { Status } from "./status.js" */

const POLL_MS = 1000;
const REPLY_LIMIT_MS = 10_000;

/** @param {unknown} error */
export function troubleText(error) {
  if (!(error instanceof ServerError)) return t("unreachable");
  return error.status === 401 ? t("signedOut") : error.message;
}

/**
 * Keeps the text of a number that JavaScript would write otherwise, so that arguments are shown as they were.
 * @param {string} key
 * @param {unknown} value
 * @param {{source?: string}} [context] Older browsers give none.
 */
export function keepNumberText(key, value, { source } = {}) {
  const changed = typeof value === "number" && source && source !== String(value);
  return changed && key !== "guardHitRate" ? /** @type {any} */ (JSON).rawJSON(source) : value;
}

export class ReuseView {
  /** Put it where the panel is to stand. */
  element = h("div.reuse");
  /** @type {Status | undefined} */
  data;
  /** @type {unknown} Why the last update failed, if it did. */
  trouble;
  session = "";
  paused = false;

  #filter = { kind: "", words: "" };
  #allBanks = false;
  #asked = 0;
  #timer = 0;
  #onDraw;

  /** @param {() => void} onDraw Called whenever the view has been drawn. */
  constructor(onDraw) {
    this.#onDraw = onDraw;
    document.addEventListener("visibilitychange", () => this.#asked > 0 && this.#poll());
  }

  /**
   * Shows one session, or all if it is empty, and keeps the figures up to date.
   * @param {string} session
   */
  async follow(session) {
    this.session = session;
    clearTimeout(this.#timer);
    const asked = ++this.#asked;
    const path = `/plugins/harnessmm/status${session && `?${new URLSearchParams({ session })}`}`;
    const outcome = await callServer(path, { signal: AbortSignal.timeout(REPLY_LIMIT_MS) }, keepNumberText).then(
      (data) => ({ data, trouble: undefined }),
      (trouble) => ({ trouble }),
    );
    if (asked !== this.#asked) return;
    const before = this.data;
    Object.assign(this, outcome);
    if (before && this.data) keepOpenCertificates(this.element, before, this.data);
    this.#timer = window.setTimeout(() => this.#poll(), POLL_MS);
    this.draw();
  }

  /** @param {boolean} paused */
  pause(paused) {
    this.paused = paused;
    this.#poll();
    this.draw();
  }

  draw() {
    const notice = this.trouble ? [h("p.trouble", { role: "alert" }, troubleText(this.trouble))] : [];
    patch(this.element, this.data ? [...notice, this.#cards(this.data)] : notice);
    this.#onDraw();
  }

  #poll() {
    if (!this.paused && !document.hidden) this.follow(this.session);
  }

  /** @param {Status} data */
  #cards(data) {
    const { rejection } = data.diagnostics;
    return h("div.cards", {},
      stateHeading(data),
      figures(data),
      routineNote(data),
      trendCard(data),
      card("rejection", t("rejection"), null, bars(rejection, "rejection.none", (reason) => h("span.clip", { title: reason }, t(reason)))),
      bankSection(data, this.#allBanks, () => {
        this.#allBanks = !this.#allBanks;
        this.draw();
      }),
      certificateCard(data),
      eventCard(data, this.#filter, (change) => {
        Object.assign(this.#filter, change);
        this.draw();
      }),
      card("tools", t("tools"), null, bars(data.distributions.tools, "distribution.none")),
      card("guard-fields", t("guardFields"), null, bars(data.distributions.guardFields, "distribution.none")),
      auditCard(data),
      provenanceCard(data),
      policyCard(data));
  }
}
