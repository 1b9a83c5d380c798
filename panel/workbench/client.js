// The way to /api.
import { callServer, fetchFromServer, ServerError } from "../shared/page.js";

const RETRY_MS = 1000;

/** @param {string} path */
export const apiGet = (path) => callServer(`/api/${path}`);

/** @param {string} path */
export const apiDelete = (path) => callServer(`/api/${path}`, { method: "DELETE" });

/**
 * @param {string} path
 * @param {object} [body]
 */
export const apiPost = (path, body = {}) =>
  callServer(`/api/${path}`, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });

/** @param {number} milliseconds */
export const delay = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Follows server-sent events, and after a break goes on where it was. `EventSource` cannot send the page's key.
 * A hidden page lets go of its connection, since a browser has only six for all its tabs.
 */
export class EventFeed {
  #path;
  #lastId;
  #onEvents;
  #connection = new AbortController();
  #closed = new AbortController();

  /**
   * @param {string} path
   * @param {string} lastId
   * @param {(events: any[]) => void} onEvents Also called, with none, when a connection ends.
   */
  constructor(path, lastId, onEvents) {
    this.#path = path;
    this.#lastId = lastId;
    this.#onEvents = onEvents;
    document.addEventListener("visibilitychange", () => this.#connect(), { signal: this.#closed.signal });
    this.#connect();
  }

  close() {
    this.#closed.abort();
    this.#connection.abort();
  }

  async #connect() {
    this.#connection.abort();
    const { signal } = (this.#connection = new AbortController());
    while (!signal.aborted && !document.hidden) {
      try {
        await this.#read(signal);
      } catch (error) {
        if (error instanceof ServerError && error.status === 404) {
          this.close();
          return this.#onEvents([{ type: "deleted" }]);
        }
      }
      if (!signal.aborted) this.#onEvents([]);
      await delay(RETRY_MS);
    }
  }

  /** @param {AbortSignal} signal */
  async #read(signal) {
    const { body } = await fetchFromServer(`/api/${this.#path}`, { signal, headers: { "last-event-id": this.#lastId } });
    const reader = /** @type {ReadableStream} */ (body).pipeThrough(new TextDecoderStream()).getReader();
    for (let pending = "", piece; !(piece = await reader.read()).done && !signal.aborted;) {
      const lines = (pending + piece.value).split("\n\n");
      pending = lines.pop() ?? "";
      const events = [];
      for (const line of lines.flatMap((block) => block.split("\n"))) {
        if (line.startsWith("id: ")) this.#lastId = line.slice("id: ".length);
        if (line.startsWith("data: ")) events.push(JSON.parse(line.slice("data: ".length)));
      }
      if (events.length > 0) this.#onEvents(events);
    }
  }
}
