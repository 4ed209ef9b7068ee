// What is shipped has the notices of the code in it. The judge walks Cargo's graph and the scripts' imports.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { wheelNotices } from "../scripts/notices.js";
import { PACKAGE, TARGET, cargo } from "../scripts/toolchain.js";

const read = (path) => readFileSync(join(PACKAGE, path), "utf8");
const squeeze = (text) => text.replace(/\s/g, "");

/** The folders of the crates whose compiled code the module's linker could take, by their names. */
function linkedCrates() {
  const { packages, resolve } = JSON.parse(cargo("metadata", "--format-version", "1", "--filter-platform", TARGET));
  const byId = new Map(packages.map((crate) => [crate.id, crate]));
  const isMacro = (id) => byId.get(id).targets.some(({ kind }) => kind.includes("proc-macro"));
  const reached = new Set([packages.find(({ name }) => name === "novikov-wasm").id]);
  for (const id of reached) {
    // The graph has the features of the whole workspace, so it can't tell of an optional dependency.
    const needed = byId.get(id).dependencies.filter(({ kind, optional }) => !kind && !optional).map(({ name }) => name);
    for (const next of resolve.nodes.find((node) => node.id === id).dependencies) {
      if (needed.includes(byId.get(next).name) && !isMacro(next)) reached.add(next);
    }
  }
  // The module names the source file of each place that can panic, which shows the optional ones.
  const named = new Set(readFileSync(join(PACKAGE, "generated/novikov_wasm_bg.wasm"), "latin1").match(/(?<=registry.src.[\w.-]+[/\\])[\w.+-]+/g));
  assert.ok(named.size > 5);
  const crates = packages.filter(({ id, source, name, version }) => source && (reached.has(id) || named.has(`${name}-${version}`)));
  return crates.map(({ name, manifest_path }) => [name, dirname(manifest_path)]);
}

function assertCovers(notices, parts) {
  const squeezed = squeeze(notices);
  for (const [name, folder] of parts) {
    assert.ok(notices.includes(`\n- ${name}: `), `${name} is not listed`);
    for (const file of readdirSync(folder).filter((file) => /licen|copyright|notice/i.test(file))) {
      assert.ok(squeezed.includes(squeeze(readFileSync(join(folder, file), "utf8"))), `${name}'s ${file} is missing`);
    }
  }
}

const CRATES = linkedCrates();

test("the npm package has the notices of its crates", () => {
  const [{ files }] = JSON.parse(execFileSync("npm", ["pack", "--dry-run", "--json", "--ignore-scripts"], { cwd: PACKAGE }));
  assert.ok(files.some(({ path }) => path === "LICENSE-THIRD-PARTY"));
  assert.ok(CRATES.some(([name]) => name === "varisat-checker"));
  assertCovers(read("LICENSE-THIRD-PARTY"), CRATES);
});

test("the site has those, and the editor's", () => {
  const importsOf = (path) => Array.from(read(path).matchAll(/^import .* from ['"]([@\w].*)['"];$/gm), ([, name]) => name);
  const editor = new Set(readdirSync(join(PACKAGE, "playground")).flatMap((file) => importsOf(`playground/${file}`)));
  for (const name of editor) {
    const { module, main } = JSON.parse(read(`node_modules/${name}/package.json`));
    for (const next of importsOf(`node_modules/${name}/${module ?? main}`)) editor.add(next);
  }
  assert.ok(editor.has("style-mod"));
  assertCovers(read("site/licences.txt"), [...CRATES, ...Array.from(editor, (name) => [name, join(PACKAGE, "node_modules", name)])]);
});

test("the wheel's are up to date", () => {
  assert.ok(read("../python/LICENSE-THIRD-PARTY") === wheelNotices(), "run `npm --prefix bindings/wasm run notices`");
});
