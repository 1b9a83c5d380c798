// The samples in tests/samples/: each is a user's folder, with a home and a workspace as some version left them.
import fs from "node:fs";
import path from "node:path";
import { sql } from "./audit_home.js";
import { root, World } from "./world.js";

export const samples = path.join(root, "tests/samples");

/** Stands for the scratch folder in a sample's files. */
export const SAMPLE_ROOT = "/SAMPLE";

/** Copies a tree of text files, with `newRoot` for each `oldRoot` in them. */
export function copySample(from, to, oldRoot, newRoot) {
  for (const entry of fs.readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [from, to].map((folder) => path.join(folder, entry.name));
    if (entry.isDirectory()) {
      copySample(source, target, oldRoot, newRoot);
    } else {
      fs.mkdirSync(to, { recursive: true });
      fs.writeFileSync(target, fs.readFileSync(source, "utf8").replaceAll(oldRoot, newRoot));
    }
  }
}

/** A world that holds a copy of the sample, with its database built from the dump. */
export function openSample(t, name) {
  const world = new World(t);
  copySample(path.join(samples, name), world.user, SAMPLE_ROOT, world.folder);
  sql(world, world.read(path.join(world.home, "foregone.sql")));
  return world;
}
