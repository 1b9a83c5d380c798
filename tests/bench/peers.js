// How to start Foregone and each peer against a loopback model. FOREGONE_PEERS names a folder that holds the
// peers as docs/performance.md describes; without it only Foregone is measured.
import fs from "node:fs";
import path from "node:path";
import { binary } from "../support/world.js";

const folder = process.env.FOREGONE_PEERS;
const nodePath = () => `${folder}/node/bin:${process.env.PATH}`;
/** The world's dead proxy keeps a peer from every other address, but would take its loopback requests too. */
const direct = { NO_PROXY: "127.0.0.1" };

const codexConfig = (url) => `model = "m"
model_provider = "loopback"
check_for_update_on_startup = false
web_search = "disabled"
model_providers.loopback = { name = "loopback", base_url = "${url}", env_key = "LOOPBACK_KEY", wire_api = "responses" }
analytics.enabled = false
feedback.enabled = false
otel = { exporter = "none", metrics_exporter = "none" }
features = { api_key_model_discovery = false, apps = false, plugins = false, remote_plugin = false, daemon_auto_start = false, daemon_updates = false, in_app_updates = false }
`;

/** The native program, since its Node.js launcher would count against it. */
function codexBinary() {
  const vendor = path.join(folder, `codex/node_modules/@openai/codex-linux-${process.arch}/vendor`);
  const files = fs.readdirSync(vendor, { recursive: true }).map((file) => path.join(vendor, file));
  return files.find((file) => path.basename(file) === "codex" && fs.statSync(file).isFile());
}

/** Each `launch(world, url, prompt)` writes the host's settings and gives its command; `shell` makes a call. */
const hosts = {
  foregone: {
    launch: (world, url, prompt) => ({ argv: [binary, "run", "-m", "deepseek/deepseek-flash", "--base-url", url, prompt] }),
    shell: (command) => ({ tool: "bash", args: { command } }),
  },
  pi: {
    launch(world, url, prompt) {
      const loopback = { baseUrl: url, api: "openai-completions", apiKey: "x", models: [{ id: "m" }] };
      world.write(`${world.user}/.pi/agent/models.json`, JSON.stringify({ providers: { loopback } }));
      return {
        argv: [`${folder}/pi/node_modules/.bin/pi`, "--provider", "loopback", "--model", "m", "-p", prompt],
        env: { ...direct, PATH: nodePath(), PI_OFFLINE: "1", PI_TELEMETRY: "0" },
      };
    },
    shell: (command) => ({ tool: "bash", args: { command } }),
  },
  dsh: {
    launch: (world, url, prompt) => ({
      argv: [`${folder}/dsh/node_modules/.bin/dsh`, "--profile", "headless", prompt],
      env: { ...direct, PATH: nodePath(), DSH_TELEMETRY_DISABLED: "1", DEEPSEEK_BASE_URL: url, DEEPSEEK_SEARCH_BASE_URL: url },
    }),
    shell: (command) => ({ tool: "bash", args: { command, description: "Run it" } }),
  },
  codex: {
    launch(world, url, prompt) {
      world.write(`${world.user}/.codex/config.toml`, codexConfig(url));
      return { argv: [codexBinary(), "exec", "--skip-git-repo-check", "-s", "workspace-write", prompt], env: { ...direct, LOOPBACK_KEY: "x" } };
    },
    shell: (cmd) => ({ tool: "exec_command", args: { cmd } }),
  },
};

export const havePeers = Boolean(folder);
export const available = havePeers ? hosts : { foregone: hosts.foregone };
