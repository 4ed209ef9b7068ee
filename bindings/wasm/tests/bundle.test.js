// Bundles servers with esbuild as the manual says, and runs them where there is no package.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { PACKAGE, ROOT } from "../scripts/toolchain.js";

const manual = readFileSync(join(ROOT, "docs/javascript.md"), "utf8");
const [, SERVER, COMMAND] = manual.match(/```javascript\n([^`]*)```\s*```text\nesbuild (.*)\n/);

function bundleAndRun(source, ...flags) {
  const cwd = mkdtempSync(join(tmpdir(), "novikov-server-"));
  try {
    mkdirSync(join(cwd, "node_modules"));
    symlinkSync(PACKAGE, join(cwd, "node_modules/novikov"));
    writeFileSync(join(cwd, "server.js"), source);
    execFileSync(join(PACKAGE, "node_modules/.bin/esbuild"), [...COMMAND.split(" "), "--log-level=error", ...flags], { cwd });
    rmSync(join(cwd, "node_modules"), { recursive: true });
    const output = flags.includes("--format=esm") ? "server.mjs" : "server.cjs";
    return spawnSync(process.execPath, [output], { cwd, encoding: "utf8" });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

for (const [format, flags] of Object.entries({ CommonJS: [], "a module": ["--format=esm", "--outfile=server.mjs"] })) {
  test(`the manual's server runs as ${format}`, () => {
    const { stdout, stderr } = bundleAndRun(SERVER, ...flags);
    assert.equal(stdout, "win\n", stderr.slice(-1000));
  });

  test(`without the module, ${format} says how to bundle it`, () => {
    const { stderr } = bundleAndRun('import { check } from "novikov"; check("$R:1,@", "fd;");', ...flags);
    assert.match(stderr, /^TypeError: .* in a bundle, give `novikov\/novikov.wasm` to `init` first/m);
  });
}

test("`using` frees a list, as a compiler writes it for this Node.js", () => {
  const source = `
    import { init, timelines } from "novikov/init";
    import bytes from "novikov/novikov.wasm";
    const peek = () => { using list = timelines("$R:1,@", "fd;"); return list; };
    init(bytes).then(() => peek().next()).catch((error) => console.log(error.message));`;
  assert.equal(bundleAndRun(source).stdout, "it has been freed\n");
});
