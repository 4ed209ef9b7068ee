// Fills generated/ with the modules, the viewer and the types, and writes the licences.

import { copyFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { compile } from "json-schema-to-typescript";

import { NOTICES, cratesIn, notices } from "./notices.js";
import { PACKAGE, ROOT, TARGET, cargo, run, rustEnvironment } from "./toolchain.js";

const OUT = join(PACKAGE, "generated");

/** @param {string} out @param {string[]} flags */
function buildModule(out, ...flags) {
  const env = rustEnvironment();
  // A folder of its own, since this may be another Rust than the one that builds the rest.
  const metadata = JSON.parse(cargo("metadata", "--no-deps", "--format-version", "1"));
  const folder = join(metadata.target_directory, "wasm");
  run("cargo", ["build", "--locked", "--profile", "wasm", "--target", TARGET, "--target-dir", folder, ...flags], env);
  const module = join(folder, TARGET, "wasm/novikov_wasm.wasm");
  run("cargo", ["run", "--locked", "--profile", "tool", "--package", "novikov-bindgen", "--target-dir", folder, "--", module, out], env);
}

function copyViewer() {
  const view = join(ROOT, "src/present/view");
  cpSync(join(view, "script"), join(OUT, "viewer"), { recursive: true, filter: (path) => !path.endsWith("start.js") });
  const sheets = ["page", "panels", "board"].map((name) => readFileSync(join(view, `assets/${name}.css`), "utf8"));
  writeFileSync(join(OUT, "viewer.css"), sheets.join(""));
}

/** A `$ref` beside other keys would be copied in, and its type lose its name. @param {string} _ @param {any} value */
function isolateReference(_, value) {
  const { $ref, ...others } = value ?? {};
  return $ref && others.description ? { ...others, allOf: [{ $ref }] } : value;
}

async function writeTypes() {
  mkdirSync(join(OUT, "types/generated"), { recursive: true });
  for (const [name, title] of Object.entries({ library: "Value", level: "Level", recording: "Recording" })) {
    const schema = JSON.parse(readFileSync(join(ROOT, `docs/schemas/${name}.json`), "utf8"), isolateReference);
    const types = await compile({ ...schema, title }, title, { additionalProperties: false, bannerComment: "" });
    // The scripts and their declarations import it by the same relative path.
    for (const folder of [OUT, join(OUT, "types/generated")]) writeFileSync(join(folder, `${name}.d.ts`), types);
  }
  writeFileSync(join(OUT, "types/viewer.css.d.ts"), "export {};\n");
  run(process.execPath, [join(PACKAGE, "node_modules/typescript/bin/tsc"), "--project", "tsconfig.build.json"]);
}

rmSync(OUT, { recursive: true, force: true });
buildModule(join(OUT, "testing"), "--features", "testing");
buildModule(OUT);
copyViewer();
await writeTypes();
for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) copyFileSync(join(ROOT, licence), join(PACKAGE, licence));
writeFileSync(join(PACKAGE, NOTICES), notices(cratesIn("novikov-wasm", TARGET)));
