// The licence notices of the code by others that a package holds.
// Run as a script, it rewrites the wheel's. That file is committed, so that every way of building a wheel finds it.

import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

import { ROOT, cargo } from "./toolchain.js";

export const NOTICES = "LICENSE-THIRD-PARTY";

/** @typedef {{name: string, licence: string, authors?: string[], folder?: string}} Part */

const LICENCE_FILE = /^(licen[cs]e|unlicense|copying|copyright|notice)/i;

/** @type {Part} */
const STANDARD_LIBRARY = { name: "Rust's standard library", licence: "MIT OR Apache-2.0", authors: ["The Rust Project Developers"] };

/**
 * The crates that are linked into one of the workspace's. Macros and build scripts leave no code of their own in it.
 * @param {string} crate @param {string} target @returns {Part[]}
 */
export function cratesIn(crate, target) {
  const tree = cargo("tree", "--package", crate, "--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none");
  const linked = new Set(tree.match(/^\S+ \S+/gm));
  /** @type {{name: string, version: string, source: ?string, license: string, authors: string[], manifest_path: string}[]} */
  const packages = JSON.parse(cargo("metadata", "--format-version", "1")).packages;
  const crates = packages
    .filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
    .map(({ name, license, authors, manifest_path }) => ({ name, licence: license, authors, folder: dirname(manifest_path) }));
  return [STANDARD_LIBRARY, ...crates];
}

/** @param {string} folder @returns {Part} */
export function npmPackageIn(folder) {
  const { name, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return { name, licence: license, folder };
}

/** @param {Part} part */
function textsOf({ name, licence, authors = [], folder }) {
  const entries = folder ? readdirSync(folder, { withFileTypes: true }) : [];
  const files = entries.filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name));
  if (files.length > 0) return files.map((file) => join(file.parentPath, file.name)).sort().map((path) => readFileSync(path, "utf8"));
  // Unlike the others, that licence's text is the same for every owner.
  if (!/\bOR Apache-2\.0$/.test(licence)) throw new Error(`${name} comes without the text of its licence, ${licence}`);
  return [`By ${authors.join(", ") || "its authors"}. Used under the Apache License 2.0, which is in LICENSE-APACHE.`];
}

/** Lists the parts, and then gives each text once, under the names of those that it is for. @param {Part[]} parts */
export function notices(parts) {
  const texts = parts.flatMap((part) => textsOf(part).map((text) => ({ name: part.name, text: text.replaceAll("\r\n", "\n") })));
  /** Texts that differ only in their layout count as one. @type {Map<string, {text: string, names: Set<string>}>} */
  const distinct = new Map();
  for (const { name, text } of texts) {
    const words = text.replace(/\s+/g, "");
    const entry = distinct.get(words) ?? { text: text.trim(), names: new Set() };
    distinct.set(words, entry);
    entry.names.add(name);
  }
  const list = new Set(parts.map(({ name, licence }) => `- ${name}: ${licence}\n`));
  const sections = Array.from(distinct.values(), ({ text, names }) => `\n======== ${[...names].join(", ")} ========\n\n${text}\n`);
  return ["This build of novikov holds the following code by others. Their notices are below.\n\n", ...list, ...sections].join("");
}

export const wheelNotices = () => notices(cratesIn("novikov-python", "all"));

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(join(ROOT, "bindings/python", NOTICES), wheelNotices());
