import fs from "node:fs";
import { page } from "./src/page.js";

fs.mkdirSync("dist", { recursive: true });
fs.writeFileSync("dist/index.html", page("Why 1 < 2"));
console.log("Wrote dist/index.html");
