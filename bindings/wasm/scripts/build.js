// Fills generated/ with the modules, the viewer and the types, and writes the licences.

import { copyFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { compile } from "json-schema-to-typescript";

import { NOTICES, cratesIn, notices } from "./notices.js";
import { PACKAGE, ROOT, TARGET, cargo, run, rustEnvironment, wasmOpt } from "./toolchain.js";

const OUT = join(PACKAGE, "generated");

/** The folder of each module, by its crate. */
const MODULES = { "novikov-wasm": OUT, "novikov-wasm-engine": join(OUT, "engine"), "novikov-wasm-testing": join(OUT, "testing") };

/** These save more than `-O1` does, in a quarter of its time, and slow nothing down. */
const PASSES = `--simplify-locals --vacuum --coalesce-locals --reorder-locals --remove-unused-brs --remove-unused-names
  --merge-blocks --optimize-instructions --precompute --rse --vacuum --code-folding --duplicate-function-elimination
  --memory-packing --reorder-functions`.split(/\s+/);

function buildModules() {
  const [env, optimizer] = [rustEnvironment(), wasmOpt()];
  // A folder of its own, since this may be another Rust than the one that builds the rest.
  const metadata = JSON.parse(cargo("metadata", "--no-deps", "--format-version", "1"));
  const folder = join(metadata.target_directory, "wasm");
  // In one command they share the library's build, and are linked side by side.
  const crates = Object.keys(MODULES).flatMap((crate) => ["--package", crate]);
  run("cargo", ["build", "--locked", "--profile", "wasm", "--target", TARGET, "--target-dir", folder, ...crates], env);
  for (const [crate, out] of Object.entries(MODULES)) {
    const name = crate.replaceAll("-", "_");
    const [built, bound] = [join(folder, TARGET, `wasm/${name}.wasm`), join(out, `${name}_bg.wasm`)];
    run("cargo", ["run", "--locked", "--profile", "tool", "--package", "novikov-bindgen", "--target-dir", folder, "--", built, out], env);
    // No page downloads the kit.
    if (optimizer && crate !== "novikov-wasm-testing") run(optimizer, ["--optimize-level=2", "--shrink-level=2", ...PASSES, bound, "-o", bound]);
  }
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
buildModules();
copyViewer();
await writeTypes();
for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) copyFileSync(join(ROOT, licence), join(PACKAGE, licence));
writeFileSync(join(PACKAGE, NOTICES), notices(cratesIn("novikov-wasm", TARGET)));
