// Puts the playground together in site/, with the example game in site/ebb/, which any static host can serve.

import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { build } from "esbuild";

import { readLevel } from "../js/init.js";
import { cratesIn, notices, npmPackageIn } from "./notices.js";
import { PACKAGE, ROOT, TARGET } from "./toolchain.js";

const SITE = join(PACKAGE, "site");

rmSync(SITE, { recursive: true, force: true });
/** @type {import("esbuild").BuildOptions} */
const options = { absWorkingDir: PACKAGE, outdir: SITE, bundle: true, minify: true, format: "esm", metafile: true };
const page = await build({ ...options, entryPoints: ["playground/boot.js", "playground/playground.css"], splitting: true });
const worker = await build({ ...options, entryPoints: ["playground/worker.js"] });
copyFileSync(join(PACKAGE, "playground/index.html"), join(SITE, "index.html"));
copyFileSync(join(PACKAGE, "generated/novikov_wasm_bg.wasm"), join(SITE, "novikov.wasm"));

const entryPoints = ["main.js", "worker.js", "style.css", "index.html"].map((name) => `example/${name}`);
await build({ ...options, entryPoints, outdir: join(SITE, "ebb"), loader: { ".wasm": "file", ".html": "copy" } });

const inputs = [page, worker].flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {}));
const folders = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
const bundled = [...folders].sort().map((folder) => npmPackageIn(join(PACKAGE, folder)));
const own = ["LICENSE-MIT", "LICENSE-APACHE"].map((name) => `\n======== novikov's ${name} ========\n\n${readFileSync(join(ROOT, name), "utf8")}`);
writeFileSync(join(SITE, "licences.txt"), [notices([...cratesIn("novikov-wasm", TARGET), ...bundled]), ...own].join(""));

// The levels' own page lists them in teaching order, by chapters.
const chapters = readFileSync(join(ROOT, "levels/README.md"), "utf8").split(/^## /m).slice(1);
const examples = chapters.flatMap((chapter) =>
  Array.from(chapter.matchAll(/\]\(([\w-]+)\.toml\)/g), ([, id]) => {
    const text = readFileSync(join(ROOT, `levels/${id}.toml`), "utf8").replaceAll("\r\n", "\n");
    const { title, solution } = readLevel(text).level;
    return { id, chapter: chapter.split("\n")[0].trim(), title, level: text.replace(/\nsolution = """[^]*?"""\n/, ""), solution };
  }),
);
writeFileSync(join(SITE, "examples.json"), JSON.stringify(examples));
