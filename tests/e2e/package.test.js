import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { build, cacheValue, has, succeed } from "../support/install.js";
import { World } from "../support/world.js";

function pack(world, generator, extension) {
  succeed("cpack", ["--config", path.join(build, "CPackConfig.cmake"), "-G", generator, "-B", world.path("packages")]);
  return world.path(`packages/${fs.readdirSync(world.path("packages")).find((name) => name.endsWith(extension))}`);
}

function assertWorks(world, prefix) {
  const foregone = (...args) => succeed(path.join(prefix, "bin/foregone"), args, { cwd: world.user, env: { PATH: process.env.PATH, HOME: world.user } });
  assert.equal(foregone("--version"), `foregone ${cacheValue("CMAKE_PROJECT_VERSION")}\n`);
  const completions = { bash: "bash-completion/completions/foregone", zsh: "zsh/vendor-completions/_foregone", fish: "fish/vendor_completions.d/foregone.fish" };
  for (const [shell, file] of Object.entries(completions)) {
    assert.equal(fs.readFileSync(path.join(prefix, "share", file), "utf8"), foregone("completion", shell));
  }
  assert.match(foregone("demo"), /no model/);
}

test("the unpacked tarball runs the demo outside the checkout", (t) => {
  const world = new World(t);
  succeed("tar", ["-xf", pack(world, "TGZ", ".tar.gz"), "--strip-components=1", "-C", world.workspace]);
  assertWorks(world, world.workspace);
});

test("the .deb names what it needs, and runs the demo outside the checkout", { skip: !has("dpkg-shlibdeps") && "needs dpkg-dev" }, (t) => {
  const world = new World(t);
  const deb = pack(world, "DEB", ".deb");
  const depends = succeed("dpkg-deb", ["--field", deb, "Depends"]).trim().split(", ").map((entry) => entry.split(" ")[0]);
  for (const name of ["bubblewrap", "ca-certificates", "libc6", "libssl3"]) assert.ok(depends.includes(name), `${name} is not in ${depends}`);
  succeed("dpkg-deb", ["--extract", deb, world.path("root")]);
  assertWorks(world, world.path("root/usr"));
});
