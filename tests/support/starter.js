// The tasks of the starter suite, each with the moves that solve it.
import fs from "node:fs";
import path from "node:path";
import yaml from "js-yaml";
import { solutions } from "./starter_actions.js";
import { root } from "./world.js";

export const suiteFolder = path.join(root, "suites/starter");
export const tasks = yaml.load(fs.readFileSync(path.join(suiteFolder, "suite.yml"), "utf8")).tasks.map((task) => ({ ...task, moves: solutions[task.name] }));
