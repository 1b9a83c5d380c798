// The real binary in a real terminal: a tmux server on a socket of its own.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { binary, until } from "./world.js";

/** Records the terminal's modes around the program, and keeps the screen there after it. */
const WRAPPER = 'trap : INT; before=$(stty -g); sh -c \'echo $$ > "$0"; exec "$@"\' "$@"; code=$?; [ "$before" = "$(stty -g)" ] && same=restored; echo "[exit $code, modes ${same:-changed}]"; exec cat';

export class Terminal {
  #folder = fs.mkdtempSync(path.join(os.tmpdir(), "foregone-tmux-"));

  constructor(t, world, args, { env = {}, columns = 100 } = {}) {
    this.env = { ...world.env, ...env };
    const size = ["-x", String(columns), "-y", "40"];
    const command = ["sh", "-c", WRAPPER, "sh", path.join(this.#folder, "pid"), binary, ...args];
    this.#tmux(["new-session", "-d", "-c", world.workspace, ...size, ...command]);
    t.after(() => {
      this.#tmux(["kill-server"]);
      fs.rmSync(this.#folder, { recursive: true, force: true });
    });
  }

  #tmux(args, input) {
    const socket = path.join(this.#folder, "socket");
    return execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", socket, ...args], { env: this.env, input, encoding: "utf8" });
  }

  get pid() {
    return Number(fs.readFileSync(path.join(this.#folder, "pid"), "utf8"));
  }

  /** All that has been shown; with `colours`, its escape sequences too. */
  screen({ colours = false } = {}) {
    return this.#tmux(["capture-pane", "-p", "-J", "-S", "-", ...(colours ? ["-e"] : [])]).replace(/ +$/gm, "").trimEnd();
  }

  title() {
    return this.#tmux(["display-message", "-p", "#{pane_title}"]);
  }

  async sees(pattern) {
    try {
      await until(() => pattern.test(this.screen()));
    } catch {
      throw new Error(`never saw ${pattern} on:\n${this.screen()}`);
    }
  }

  type(text) {
    this.#tmux(["send-keys", "-l", "--", text]);
  }

  press(...keys) {
    this.#tmux(["send-keys", ...keys]);
  }

  resize(columns) {
    this.#tmux(["resize-window", "-x", String(columns)]);
    // tmux tells the program a moment later.
    const tty = this.#tmux(["display-message", "-p", "#{pane_tty}"]).trim();
    return until(() => execFileSync("stty", ["-F", tty, "size"], { encoding: "utf8" }).endsWith(` ${columns}\n`));
  }

  paste(text) {
    this.#tmux(["load-buffer", "-", ";", "paste-buffer", "-p"], text);
  }

  /** Waits for an empty prompt. */
  ready() {
    return this.sees(/\n>$/);
  }

  /** Enters a line at the next prompt, and waits for `pattern`. */
  async enter(line, pattern) {
    await this.ready();
    this.type(`${line}\r`);
    await this.sees(pattern);
  }
}
