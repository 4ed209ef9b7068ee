// Reads and writes the user's files.

import { html } from "./elements.js";
import { COMMANDS } from "./glossary.js";
import { inspectLevel, inspectProgram } from "./reading.js";

const LARGEST_MIB = 8;

/** As the library does, it takes UTF-8, or UTF-16 with a byte-order mark. @param {File} file */
async function textOf(file) {
  if (file.size > LARGEST_MIB << 20) throw new Error(`${file.name} is larger than ${LARGEST_MIB} MiB`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file.name} is not text in UTF-8; save it as that`);
  }
}

/** A level's start tile or its `map` key. */
const SIGN_OF_LEVEL = /\$[A-Z]:|\bmap["']?\s*[=:]/i;
/** A command, or a recording's `actions` key. */
const SIGN_OF_PROGRAM = new RegExp(`\\b(${COMMANDS.map(({ word }) => word).join("|")}|actions)\\b`, "i");

/**
 * By its name, or else by what it reads as, or else by what it looks like. In doubt it is a level, which replaces nothing.
 * @param {string} name @param {string} text
 */
function isLevel(name, text) {
  if (/\.(toml|csv|tsv)$/i.test(name) || inspectLevel(text).value) return true;
  if (/\.robot$/i.test(name) || inspectProgram(text).value) return false;
  return SIGN_OF_LEVEL.test(text.replace(/\/\/.*/g, "")) || !SIGN_OF_PROGRAM.test(text);
}

/** A level, a program, or one of each. @param {File[]} files */
export async function readFiles(files) {
  /** @type {{level?: string, program?: string}} */
  const texts = {};
  for (const file of files) {
    const text = await textOf(file);
    const kind = isLevel(file.name, text) ? "level" : "program";
    if (kind in texts) throw new Error(`${file.name} is a second ${kind}; open one level and one program at a time`);
    texts[kind] = text;
  }
  return texts;
}

/** @param {string} title @param {string} extension @param {string} text */
export function saveFile(title, extension, text) {
  const stem = title.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "level";
  const href = URL.createObjectURL(new Blob([text]));
  html("a", { href, download: `${stem}.${extension}` }).click();
  // A browser may read it only once the user has chosen a folder.
  setTimeout(URL.revokeObjectURL, 60_000, href);
}
