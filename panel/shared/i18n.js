import { stored } from "./page.js";

/** @typedef {Record<string, [english: string, chinese: string]>} Phrases */

let language = stored("language") ?? (navigator.language.startsWith("zh") ? "zh-CN" : "en");
document.documentElement.lang = language;

export const isChinese = () => language === "zh-CN";

export function toggleLanguage() {
  language = isChinese() ? "en" : "zh-CN";
  document.documentElement.lang = language;
  stored("language", language);
}

/** @param {number} number */
export const formatNumber = (number) => number.toLocaleString(language, { maximumFractionDigits: 1 });

/** @param {number} number */
export const formatBriefly = (number) => number.toLocaleString(language, { notation: "compact", maximumFractionDigits: 1 });

/**
 * The time of day, with the date unless that is today.
 * @param {string} timestamp
 */
export function formatTime(timestamp) {
  const moment = new Date(timestamp);
  const today = moment.toDateString() === new Date().toDateString();
  /** @type {Intl.DateTimeFormatOptions} */
  const detail = today ? { second: "2-digit" } : { month: "short", day: "numeric" };
  return moment.toLocaleString(language, { hour: "2-digit", minute: "2-digit", hourCycle: "h23", ...detail });
}

/**
 * Gives the function that words a phrase in the present language; a key with no phrase stands for itself.
 * `{name}` is replaced by a value, and `{name:one|many}` by the word that fits that number.
 * @param {Phrases} phrases
 * @returns {(key: string, values?: Record<string, string | number>) => string}
 */
export function translator(phrases) {
  return (key, values = {}) => {
    if (!Object.hasOwn(phrases, key)) return key;
    return phrases[key][isChinese() ? 1 : 0].replace(/\{(\w+)(?::([^|}]*)\|([^}]*))?\}/g, (_, name, one, many) => {
      const value = values[name];
      if (one !== undefined) return value === 1 ? one : many;
      return typeof value === "number" ? formatNumber(value) : value;
    });
  };
}
