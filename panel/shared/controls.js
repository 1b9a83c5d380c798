// Small parts that every page shows alike.
import { h, svg } from "./dom.js";
import { isChinese, toggleLanguage, translator } from "./i18n.js";
import { isDark, toggleTheme } from "./page.js";

const ICON_PATHS = {
  mark: "M2.5 4l4.5 4-4.5 4M8.5 4l4.5 4-4.5 4",
  check: "M3.5 8.5l3 3 6-7",
  cross: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  chevron: "M6 4l4 4-4 4",
  dash: "M5 8h6",
  play: "M5.5 4l6 4-6 4z",
  pause: "M6 4v8M10 4v8",
  clock: "M8 2.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11zM8 5v3l2 1.5",
  shield: "M8 1.8l5 1.9v4c0 3-2 5.3-5 6.5-3-1.2-5-3.5-5-6.5v-4zM5.8 8l1.6 1.6 2.8-3.2",
  alert: "M8 2.2l6.2 11H1.8zM8 6.5v3M8 11.4v.1",
  copy: "M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3",
  chat: "M2.5 3h11v8H7.5l-3 2.5V11h-2z",
  tree: "M2.5 3.5h6M4.5 3.5v9h3M4.5 8h3M10 8h3.5M10 12.5h3.5",
  bolt: "M9 1.8L3.5 9H7.5l-.5 5.2L12.5 7H8.5z",
  bookmark: "M4 2.5h8v11l-4-3-4 3z",
  blocks: "M2.5 2.5h4.5v4.5H2.5zM9 2.5h4.5v4.5H9zM2.5 9h4.5v4.5H2.5zM9 9h4.5v4.5H9z",
  plus: "M8 3.5v9M3.5 8h9",
  up: "M8 13V3.5M4 7.5l4-4 4 4",
  stop: "M4.5 4.5h7v7h-7z",
  trash: "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9",
  menu: "M2.5 4h11M2.5 8h11M2.5 12h11",
  sidebar: "M2 3h12v10H2zM10 3v10",
  terminal: "M2 3h12v10H2zM4.8 6.2L6.8 8l-2 1.8M8.5 10h2.7",
  file: "M4 2h5l3 3v9H4zM9 2v3h3",
  spinner: "M8 2.5a5.5 5.5 0 105.5 5.5",
  contrast: "M8 2.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11zM8 2.5v11M8 5.5h4.5M8 8h5.5M8 10.5h4.5",
};

/** @typedef {keyof typeof ICON_PATHS} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  svg("svg", { class: `icon icon-${name}`, viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: ICON_PATHS[name] }));

export const brand = () => h("span.brand", {}, h("span.logo", {}, icon("mark")), "Foregone");

const controlText = translator({
  theme: ["Switch between light and dark", "切换浅色与深色"],
  copy: ["Copy", "复制"],
});

/**
 * The buttons for language and theme.
 * @param {() => void} redraw
 */
export function preferenceButtons(redraw) {
  /** @param {() => void} change */
  const onclick = (change) => () => {
    change();
    redraw();
  };
  const theme = { "aria-label": controlText("theme"), title: controlText("theme"), "aria-pressed": String(isDark()) };
  return [
    h("button.quiet", { lang: isChinese() ? "en" : "zh-CN", onclick: onclick(toggleLanguage) }, isChinese() ? "English" : "中文"),
    h("button.quiet", { ...theme, onclick: onclick(toggleTheme) }, icon("contrast")),
  ];
}

/** @param {string} text */
export function copyButton(text) {
  /** @param {{currentTarget: HTMLElement}} event */
  const onclick = async ({ currentTarget }) => {
    await navigator.clipboard.writeText(text);
    currentTarget.animate({ color: ["var(--good)", "var(--good)"], scale: [1.25, 1] }, 600);
  };
  const label = controlText("copy");
  return navigator.clipboard && h("button.quiet.copy", { "aria-label": label, title: label, onclick }, icon("copy"));
}
