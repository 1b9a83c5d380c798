import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { chatModel } from "../support/chat_model.js";
import { openEditor } from "../support/editor.js";
import { Agent, startGateway } from "../support/gateway.js";
import { build, cacheValue, succeed } from "../support/install.js";
import { World } from "../support/world.js";

const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** The docs of some release told plugins to include each of these, so none may go. */
const documentedHeaders = ["agent/agent", "agent/prefix_draft", "base/async", "http/server/server", "model/request", "plugin/plugin", "tools/tool"];

/** The example, and a library that leaves a trace as soon as it is loaded, both built against an installed copy. */
function buildLibraries(world) {
  const prefix = world.path("prefix");
  succeed("cmake", ["--install", build, "--prefix", prefix]);
  fs.cpSync(path.join(prefix, "share/doc/foregone/examples/word_count"), world.path("source"), { recursive: true });
  fs.appendFileSync(world.path("source/CMakeLists.txt"), "foregone_add_plugin(probe probe.cpp)\n");
  world.write(
    "source/probe.cpp",
    `#include <cstdio>
     ${documentedHeaders.map((header) => `#include "host/${header}.hpp"`).join("\n")}
     #include "host/plugin/context.hpp"
     #include "host/plugin/export.hpp"
     using namespace foregone;
     static const int loaded = std::fputs("probe loaded\\n", stderr);
     static Task<ToolResult> run(ToolRun& run) {
       auto arguments = run.parsed();
       arguments["list"].as_array().push_back(json::object{{"from", "the library"}});
       arguments["map"].as_object()["late"] = !co_await within(std::chrono::milliseconds(1), sleep_for(std::chrono::hours(1)));
       throw Error("{}", json_text(arguments));
     }
     static Task<ExitCode> echo(Invocation& invocation) {
       std::puts(invocation.value("WORD").c_str());
       co_return ExitCode::done;
     }
     static void apply(Context& context) {
       std::puts("stray output");
       context.add_tool({.spec = {"probe", "", "{}"}, .run = run});
     }
     static const Plugin& describe() {
       static const Plugin plugin{.id = "probe", .apply = ::apply, .commands = {{.name = "echo", .options = {{"WORD"}}, .run = echo}}};
       return plugin;
     }
     FOREGONE_EXPORT_PLUGIN(describe)`,
  );
  const options = [`-DCMAKE_PREFIX_PATH=${prefix}`, `-DCMAKE_CXX_COMPILER=${cacheValue("CMAKE_CXX_COMPILER")}`];
  succeed("cmake", ["-S", world.path("source"), "-B", world.path("built"), "-G", "Ninja", ...options]);
  succeed("cmake", ["--build", world.path("built")]);
  return ["word_count", "probe"].map((name) => fs.readFileSync(world.path(`built/${name}.so`)));
}

test("a plugin built against the installed headers", async (t) => {
  const [example, probe] = buildLibraries(new World(t));
  const rows = (world, list, file = path.join(world.home, "config.yml")) => world.write(file, JSON.stringify(list));
  const install = (world, bytes, fields) => {
    world.write(path.join(world.home, "plugins/it.so"), bytes);
    rows(world, [{ library: "plugins/it.so", ...fields }]);
  };
  const assertRefused = async (world, message) => {
    const { code, stderr } = await world.foregone(["config"]);
    assert.equal(code, 2);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /probe loaded/);
  };

  await t.test("adds a tool and a listener, under its own configuration", async (t) => {
    const world = new World(t);
    install(world, example, { id: "word-count", config: { prefix: "words:" } });
    const answered = await world.turn(["words: one two three"]);
    assert.deepEqual([answered.result.text, answered.result.zero_model], ["3", true]);
    const flags = world.script([{ calls: [{ tool: "word_count", args: { text: "a b" } }] }, { text: "Two." }]);
    assert.equal((await world.turn([...flags, "count: this is not the prefix"])).results[0].text, "2");

    install(world, example, { id: "word-count", config: { prefx: "" } });
    await assertRefused(world, /config.yml:1: unknown key "prefx" for word-count; its keys are prefix/);
    install(world, example, { id: "other" });
    await assertRefused(world, /holds the plugin word-count/);
  });

  await t.test("listens in the gateway too", async (t) => {
    const world = new World(t);
    install(world, example, { id: "word-count" });
    const agent = new Agent(await startGateway(world, await chatModel(t, () => ({ text: "Done." }))));
    agent.messages[1].content = "count: one two";
    assert.equal((await agent.peek()).content, "2");
    assert.equal((await agent.peek({ tool_choice: "none" })).content, "Done.");
  });

  await t.test("shares the event loop, JSON values and exceptions with the host", async (t) => {
    const world = new World(t);
    install(world, probe, { id: "probe" });
    const flags = world.script([{ calls: [{ tool: "probe", args: { list: [], map: {} } }] }, { text: "Done." }]);
    const { stderr } = await world.foregone(["run", ...flags, "Probe"]);
    assert.match(stderr, /{"list":\[{"from":"the library"}\],"map":{"late":true}}/);
  });

  await t.test("adds a command", async (t) => {
    const world = new World(t);
    install(world, probe, { id: "probe" });
    assert.equal((await world.foregone(["echo", "hello"])).stdout, "hello\n");
  });

  await t.test("cannot print into an editor's protocol", async (t) => {
    const world = new World(t);
    install(world, probe, { id: "probe" });
    const editor = await openEditor(world, []);
    await editor.open();
    const { stdout, stderr } = await editor.hangUp();
    assert.deepEqual([stdout.includes("stray output"), stderr.includes("stray output")], [false, true]);
  });

  await t.test("is refused before any of it runs if its ABI differs, and can then be disabled", async (t) => {
    const world = new World(t);
    const other = Buffer.from(probe);
    other.write("0123456789abcdef", other.indexOf("foregone-abi: headers ") + "foregone-abi: headers ".length);
    install(world, other, { id: "probe" });
    await assertRefused(world, /config.yml:1: .*it.so was built for another ABI \(headers 0123456789abcdef, Boost .*rebuild it/);
    const patch = rows(world, [{ id: "probe", disabled: true }], "off.yml");
    assert.equal((await world.foregone(["config", "--patch", patch])).code, 0);
  });

  await t.test("loads from outside the home only with the bytes that the user accepted", async (t) => {
    const world = new World(t, { "probe.so": probe });
    const library = world.path("probe.so");
    rows(world, [{ id: "probe", library }]);
    await assertRefused(world, new RegExp(`an agent could overwrite .* \`sha256: ${sha256(probe)}\``));

    fs.mkdirSync(path.join(world.home, "plugins"));
    fs.symlinkSync(library, path.join(world.home, "plugins/link.so"));
    rows(world, [{ id: "probe", library: "plugins/link.so" }]);
    await assertRefused(world, /an agent could overwrite/);

    rows(world, [{ id: "probe", library, sha256: sha256(probe) }]);
    assert.match((await world.foregone(["config"])).stdout, /- id: probe/);
    fs.appendFileSync(library, "x");
    await assertRefused(world, /has changed since it was accepted/);
  });

  await t.test("cannot be planted in the home's plugins/ by an agent that works there", async (t) => {
    const world = new World(t);
    install(world, example, { id: "word-count" });
    const flags = world.script([{ calls: [{ tool: "write", args: { path: "it.so", content: "" } }] }, { text: "Done." }]);
    const { stdout } = await world.turn([...flags, "-C", path.join(world.home, "plugins"), "Empty it"]);
    assert.match(stdout, /own home/);
    assert.ok(fs.readFileSync(path.join(world.home, "plugins/it.so")).equals(example));
  });

  await t.test("is not loaded by a workspace's file until that is trusted", async (t) => {
    const world = new World(t, { "probe.so": probe });
    rows(world, [{ id: "probe", library: "../probe.so", sha256: sha256(probe) }], ".foregone/config.yml");
    assert.doesNotMatch((await world.foregone(["config"])).stderr, /probe loaded/);
    await world.foregone(["trust", "--yes"]);
    assert.match((await world.foregone(["config"])).stderr, /probe loaded/);
  });

  await t.test("must exist, be a plugin, and leave built-in ids alone", async (t) => {
    const world = new World(t);
    rows(world, [{ id: "probe", library: "absent.so" }]);
    await assertRefused(world, /there is no file .*absent.so/);
    install(world, "text", { id: "probe" });
    await assertRefused(world, /is not a Foregone plugin/);
    install(world, Buffer.from(probe).fill(0, 0, 4), { id: "probe" });
    await assertRefused(world, /cannot load .*it.so/);
    install(world, example, { id: "agent" });
    await assertRefused(world, /agent is built in/);
  });
});
