// Puts the playground together in site/, which any static host can serve.

import { cpSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { readLevel } from "../js/node.js";
import { PACKAGE, ROOT } from "./toolchain.js";

const SITE = join(PACKAGE, "site");

rmSync(SITE, { recursive: true, force: true });
for (const folder of ["playground", "js", "generated"]) {
  cpSync(join(PACKAGE, folder), join(SITE, folder), { recursive: true, filter: (path) => !path.endsWith(".d.ts") });
}
renameSync(join(SITE, "playground/index.html"), join(SITE, "index.html"));

// The levels' own page lists them in teaching order.
const links = readFileSync(join(ROOT, "levels/README.md"), "utf8").matchAll(/\]\(([\w-]+)\.toml\)/g);
const examples = Array.from(links, ([, name]) => {
  const text = readFileSync(join(ROOT, `levels/${name}.toml`), "utf8");
  const { title, solution } = readLevel(text).level;
  return { name, title, level: text.replace(/\r?\nsolution = """[^]*?"""\r?\n/, ""), program: solution };
});
writeFileSync(join(SITE, "playground/examples.json"), JSON.stringify(examples));
