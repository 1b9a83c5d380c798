// A task's files. A model chose their bytes, so they are shown as text, Markdown or a bitmap, never as a page.
import { icon } from "../shared/controls.js";
import { h, patch } from "../shared/dom.js";
import { formatBriefly } from "../shared/i18n.js";
import { fetchFromServer } from "../shared/page.js";
import { Prose } from "./prose.js";
import { attempt, showDialog } from "./widgets.js";
import { w } from "./words.js";

/** @import { Artifact } from "./api.js" */

const PREVIEW_BYTES = 2 ** 20;

/**
 * @param {string} name
 * @param {Blob} bytes
 */
async function artifactPreview(name, bytes) {
  const none = h("p", {}, w("artifact.noPreview"));
  if (bytes.size > PREVIEW_BYTES) return none;
  if (/\.(png|jpe?g|gif|webp)$/i.test(name)) {
    const reader = new FileReader();
    await new Promise((resolve) => Object.assign(reader, { onloadend: resolve }).readAsDataURL(bytes));
    return h("img", { src: String(reader.result), alt: name });
  }
  const text = await bytes.text();
  if (text.includes("\0")) return none;
  if (!/\.md$/i.test(name)) return h("pre", {}, text);
  const frame = h("div");
  const draw = () => patch(frame, [prose.node(text)]);
  const prose = new Prose(draw);
  draw();
  return frame;
}

/**
 * @param {string} task
 * @param {Artifact} artifact
 */
async function openArtifact(task, { name, sha256 }) {
  const bytes = await (await fetchFromServer(`/api/tasks/${task}/artifacts/${sha256}`)).blob();
  const href = URL.createObjectURL(bytes);
  const download = () => h("a", { href, download: name.split("/").at(-1) }).click();
  await showDialog(name, h("div.preview", {}, await artifactPreview(name, bytes)), [
    h("button", { type: "button", onclick: download }, w("download")),
    h("button.primary", { autofocus: true }, w("close")),
  ]);
  URL.revokeObjectURL(href);
}

/**
 * @param {string} task
 * @param {Artifact} artifact
 */
export const artifactButton = (task, artifact) =>
  h("button.artifact", { onclick: () => attempt(() => openArtifact(task, artifact)) },
    icon("file"), h("code.clip", {}, artifact.name), h("span.faint", {}, `${formatBriefly(artifact.bytes)} B`));
