// What every page needs: the user's preferences, and the way to the server.

/**
 * Reads, or first writes, a value that this origin keeps. A browser may refuse to keep any.
 * @param {string} name
 * @param {string} [value]
 */
export function stored(name, value) {
  try {
    if (value !== undefined) localStorage.setItem(`foregone.${name}`, value);
    return localStorage.getItem(`foregone.${name}`);
  } catch {
    return value ?? null;
  }
}

export const isDark = () => document.documentElement.dataset.theme === "dark";

/** @param {string | null} theme `dark`, `light`, or null for the system's. */
function showTheme(theme) {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  document.documentElement.dataset.theme = theme ?? system;
}

export const toggleTheme = () => showTheme(stored("theme", isDark() ? "light" : "dark"));

/** Applies the theme, and takes the key that the server's link leaves in the address. Call it first. */
export function startPage() {
  showTheme(stored("theme"));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => showTheme(stored("theme")));
  const key = location.hash.match(/^#key=(\w+)$/)?.[1];
  if (!key) return;
  stored("key", key);
  history.replaceState(null, "", location.pathname + location.search);
}

/** A reply with an error status. */
export class ServerError extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * Calls the page's own server, and gives its reply unless that is an error.
 * @param {string} path
 * @param {RequestInit} [options]
 */
export async function fetchFromServer(path, options = {}) {
  const headers = { "x-foregone-key": stored("key") ?? "", ...options.headers };
  const response = await fetch(path, { ...options, headers });
  if (!response.ok) throw new ServerError(response.status, (await response.json()).error.message);
  return response;
}

/**
 * Calls the page's own server, and gives the JSON of its reply.
 * @param {string} path
 * @param {RequestInit} [options]
 * @param {Parameters<JSON["parse"]>[1]} [reviver]
 */
export async function callServer(path, options = {}, reviver = undefined) {
  return JSON.parse(await (await fetchFromServer(path, options)).text(), reviver);
}
