import { copyButton, icon } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { formatTime } from "../shared/i18n.js";
import { card, emptyNote, newestNote } from "./parts.js";
import { t } from "./phrases.js";

/** @import { Certificate, Status } from "./status.js" */

/** @param {Certificate} certificate */
const certificateKey = ({ session, bank, candidate_id }) => `${session} ${bank} ${candidate_id}`;

/**
 * Adds to `now` the certificates that are open in `container`, and have dropped out of the newest.
 * @param {Element} container
 * @param {Status} before
 * @param {Status} now
 */
export function keepOpenCertificates(container, before, now) {
  if (before.scope.session !== now.scope.session) return;
  const open = new Set([...container.querySelectorAll("details[open]")].map((row) => row.getAttribute("data-key")));
  for (const certificate of now.certificates) open.delete(certificateKey(certificate));
  now.certificates.push(...before.certificates.filter((certificate) => open.has(certificateKey(certificate))));
}

/** @param {Certificate} certificate */
function certificateProof(certificate) {
  const { exact_arguments, guard, steps_before, steps_after } = certificate;
  /** @type {(phrase: string, value: object) => Node[]} */
  const block = (phrase, value) => [h("dt.wide", {}, t(phrase)), h("dd.wide", {}, h("pre", {}, JSON.stringify(value, null, 2)))];
  /** @type {(phrase: string, value: string) => Node[]} */
  const name = (phrase, value) => (value ? [h("dt", {}, t(phrase)), h("dd", {}, h("code.clip", { title: value }, value), copyButton(value))] : []);
  return h("div.proof", {},
    h("dl", {},
      block("certificate.arguments", exact_arguments),
      block("certificate.guard", guard),
      name("certificate.bank", certificate.bank_sha256),
      name("certificate.guardReceipt", certificate.guard_receipt_sha256),
      name("certificate.receipt", certificate.native_receipt_sha256),
      name("scope", certificate.session),
      name("certificate.call", certificate.call_id),
      [h("dt", {}, t("certificate.steps")), h("dd.mono", {}, `${steps_before} → ${steps_after}`)]),
    certificate.abridged && h("p.faint", {}, t("certificate.abridged")),
    certificate.reported_by === "client" && h("p.faint", {}, t("certificate.client")));
}

/**
 * Browsers keep a list's visible rows in place as new ones arrive above, but not while it is at its very top.
 * @param {{target: HTMLDetailsElement}} event
 */
function holdInPlace({ target: { open, parentElement: list } }) {
  if (list && list.scrollTop <= 1) list.scrollTop = open ? 1 : 0;
}

/** @param {Certificate} certificate */
function certificateRow(certificate) {
  const gist = Object.values(certificate.exact_arguments).find((value) => typeof value === "string") ?? "";
  return h("details", { "data-key": certificateKey(certificate), ontoggle: holdInPlace },
    h("summary", {},
      icon("chevron"),
      h("code.clip", {}, h("b", {}, certificate.exact_native_tool), ` ${gist}`),
      certificate.is_error && h("span.tag.bad", {}, t("certificate.error")),
      h("span.faint.step", {}, t("step", { step: certificate.steps_after })),
      h("time.faint", { datetime: certificate.at }, formatTime(certificate.at))),
    certificateProof(certificate));
}

/** @param {KeyboardEvent} event */
function moveBetweenRows(event) {
  const row = event.target instanceof HTMLElement && event.target.matches("summary") ? event.target.parentElement : null;
  const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[event.key];
  if (!next) return;
  event.preventDefault();
  next.querySelector("summary")?.focus();
}

/** @param {Status} data */
export const certificateCard = ({ certificates, status }) =>
  card("certificates", t("certificates.title"), newestNote(certificates.length, status.counters.certificates),
    certificates.length > 0
      ? h("div.list", { onkeydown: moveBetweenRows }, certificates.map(certificateRow))
      : emptyNote("certificates.none"));
