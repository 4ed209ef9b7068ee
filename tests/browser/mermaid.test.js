// Has Mermaid, with its default limits, read and draw the flowcharts of `explain`.

import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { launchChromium, novikov } from "./harness.js";

const folder = mkdtempSync(join(tmpdir(), "novikov-mermaid-"));
const browser = await launchChromium();
const page = await browser.newPage({ offline: true });
await page.addScriptTag({ path: fileURLToPath(import.meta.resolve("mermaid/dist/mermaid.min.js")) });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @param {string} level In CSV. @param {string} program */
function flowchart(level, program) {
  const files = [join(folder, "level.csv"), join(folder, "program.robot")];
  [level, program].forEach((text, at) => writeFileSync(files[at], text));
  return novikov("explain", ...files, "--format", "mermaid");
}

/** The words in the picture. @param {string} source @returns {Promise<string>} */
function draw(source) {
  return page.evaluate(async (source) => {
    const { svg } = await /** @type {any} */ (window).mermaid.render(`chart${source.length}`, source);
    return new DOMParser().parseFromString(svg, "text/html").body.textContent ?? "";
  }, source);
}

test("a small graph is drawn whole", async () => {
  const words = await draw(flowchart("$R:9,]:0,>:-5,+:0,@", "repeat(4) { fd; }"));
  assert.match(words, /Suppose door 0 is open at tick 1/);
  assert.doesNotMatch(words, /left out|Only the/);
});

test("a large graph is drawn in part, and says so", async () => {
  const words = await draw(flowchart("$R:999,+:0,]:0,@", "fd; repeat(900) { look; } fd;"));
  for (const part of [/Only the \d+ of \d+ events/, /\d+ left out/, /crashes into/]) assert.match(words, part);
});

const game = join(process.env.NOVIKOV_GAME_LEVELS ?? "", "cases.jsonl");
const skip = !existsSync(game) && "NOVIKOV_GAME_LEVELS doesn't name a folder with the game's cases.jsonl";

test("Mermaid takes the graph of each level of the game", { skip }, async (context) => {
  const cases = readFileSync(game, "utf8").trim().split("\n").map((line) => JSON.parse(line));
  const levels = cases.filter(({ level }, at) => cases.findIndex((other) => other.level === level) === at);
  let cut = 0;
  for (const { name, level, program } of levels) {
    const source = flowchart(level, program);
    // Laying a graph out is slow, so this stops at parsing, which checks the edges but not the length.
    const { maxTextSize } = await page.evaluate(async (source) => {
      const { mermaid } = /** @type {any} */ (window);
      await mermaid.parse(source);
      return mermaid.mermaidAPI.getConfig();
    }, source);
    assert.ok(source.length <= maxTextSize, name);
    cut += Number(source.includes("Only the"));
  }
  context.diagnostic(`${levels.length} levels, ${cut} of them cut`);
  assert.ok(cut > 0);
});
