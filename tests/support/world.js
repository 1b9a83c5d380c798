// A scratch home and workspace in which a test runs the real binary.
import { spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const root = path.resolve(path.dirname(new URL(import.meta.url).pathname), "../..");
export const binary = process.env.FOREGONE_BIN ?? path.join(root, "build/foregone");

/** Waits until `probe` gives something truthy, and returns that. */
export async function until(probe, what = String(probe)) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(10)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error(`gave up waiting for ${what}`);
}

export const jsonLines = (text) => text.split("\n").filter(Boolean).map((line) => JSON.parse(line));

/**
 * Foregone refuses a proxy on port 0 before it looks up a name or opens a socket, and sends only loopback
 * requests past a proxy. So a test that forgets `--base-url` fails, and reaches no provider.
 */
export const loopbackOnly = { HTTP_PROXY: "http://127.0.0.1:0", HTTPS_PROXY: "http://127.0.0.1:0" };

export class World {
  #children = new Set();

  /** `t.after` is called with the clean-up. `files` maps paths in the workspace to their contents. */
  constructor(t, files = {}) {
    this.folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "foregone-test-")));
    this.user = path.join(this.folder, "user");
    this.home = path.join(this.user, ".foregone");
    this.workspace = path.join(this.user, "project");
    this.env = { PATH: process.env.PATH, HOME: this.user, FOREGONE_HOME: this.home, DEEPSEEK_API_KEY: "test-key", ...loopbackOnly };
    fs.mkdirSync(this.workspace, { recursive: true });
    for (const [name, content] of Object.entries(files)) this.write(name, content);
    t.after(async () => {
      for (const running of this.#children) running.child.kill("SIGKILL");
      await Promise.all([...this.#children].map((running) => running.done));
      fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
    });
  }

  path(name) {
    return path.resolve(this.workspace, name);
  }

  /** Writes a file, by its path from the workspace, and returns its full path. */
  write(name, content) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), content);
    return this.path(name);
  }

  read(name) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  exists(name) {
    return fs.existsSync(this.path(name));
  }

  /** Writes the home's config.yml from `{id: config}`. */
  configure(rows) {
    this.write(path.join(this.home, "config.yml"), JSON.stringify(Object.entries(rows).map(([id, config]) => ({ id, config }))));
  }

  /** The flags for a `script/` model that gives these replies. */
  script(replies) {
    return ["-m", `script/${this.write(path.join(this.folder, "script.json"), JSON.stringify(replies))}`];
  }

  /**
   * Starts foregone. `stdout` and `stderr` of the returned object grow as it runs, and `done` resolves to the
   * same object with `code` and `signal`. With `input: null`, stdin stays open. `under` is a command that runs it.
   */
  start(args, { env = {}, input = "", cwd = this.workspace, under = [] } = {}) {
    const [program, ...words] = [...under, binary, ...args];
    const child = spawn(program, words, { cwd, env: { ...this.env, ...env } });
    const running = { child, stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (running[name] += text));
    child.stdin.on("error", () => {});
    if (input !== null) child.stdin.end(input);
    this.#children.add(running);
    running.done = new Promise((resolve, reject) => {
      child.on("error", reject).on("close", (code, signal) => {
        this.#children.delete(running);
        resolve(Object.assign(running, { code, signal }));
      });
    });
    return running;
  }

  /** Runs foregone to its end. */
  foregone(args, options) {
    return this.start(args, options).done;
  }

  /** Runs `foregone run --json ...`; adds `events`, the `result` event and the tools' `results`. */
  async turn(args, options) {
    const run = await this.foregone(["run", "--json", ...args], options);
    const events = jsonLines(run.stdout);
    return { ...run, events, result: events.at(-1), results: events.filter((event) => event.type === "tool_result") };
  }
}
