// Finds or installs a Rust that builds for WebAssembly, and Binaryen's optimizer.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
export const ROOT = join(PACKAGE, "../..");
export const TARGET = "wasm32-unknown-unknown";

const CONDA_RUST = "1.96.0";
/** Debian 12's, which is 108, can't read the modules. */
const BINARYEN = 121;
const TOOLS = process.env.NOVIKOV_CI_TOOLS ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "novikov-ci");

/**
 * Its output goes to standard error, since `npm pack` prints its answer on standard output.
 * @param {string} command @param {string[]} args @param {NodeJS.ProcessEnv} env
 */
export function run(command, args, env = process.env) {
  execFileSync(command, args, { cwd: PACKAGE, env, stdio: ["ignore", process.stderr, process.stderr] });
}

/** What a command prints, or nothing if it is missing. @param {string} command @param {string[]} args */
function ask(command, args, env = process.env) {
  return spawnSync(command, args, { cwd: PACKAGE, env, encoding: "utf8" }).stdout?.trim() ?? "";
}

/** What Cargo answers about the locked workspace. @param {string[]} args */
export function cargo(...args) {
  return execFileSync("cargo", [...args, "--locked", "--quiet"], { cwd: PACKAGE, encoding: "utf8", maxBuffer: Infinity });
}

/** @param {NodeJS.ProcessEnv} env */
function hasTarget(env) {
  return existsSync(ask("rustc", ["--print", "target-libdir", "--target", TARGET], env));
}

/** Installs packages, and says whether it could. @param {string} prefix @param {string[]} packages */
function fromCondaForge(prefix, ...packages) {
  if (!ask("micromamba", ["--version"])) return false;
  run("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", ...packages]);
  return true;
}

/** @returns {string | undefined} The command, unless it can't be had. The modules work without it. */
export function wasmOpt() {
  const prefix = join(TOOLS, "binaryen");
  const conda = join(prefix, "bin/wasm-opt");
  const found = ["wasm-opt", conda].find((command) => Number(ask(command, ["--version"]).match(/\d+/)?.[0]) >= BINARYEN);
  if (found || fromCondaForge(prefix, `binaryen=${BINARYEN}`)) return found ?? conda;
  console.error(`Without wasm-opt from Binaryen ${BINARYEN} or later, or micromamba to install it, the modules are 5% larger.`);
  return undefined;
}

/** @returns {NodeJS.ProcessEnv} An environment in which `cargo` builds for the target. */
export function rustEnvironment() {
  if (hasTarget(process.env)) return process.env;
  const prefix = join(TOOLS, "wasm-rust");
  const conda = { ...process.env, PATH: join(prefix, "bin") + delimiter + process.env.PATH };
  if (hasTarget(conda)) return conda;
  if (fromCondaForge(prefix, `rust=${CONDA_RUST}`, `rust-std-${TARGET}=${CONDA_RUST}`)) return conda;
  if (!ask("rustup", ["--version"])) throw new Error(`Rust has no ${TARGET} target; install rustup or micromamba`);
  run("rustup", ["target", "add", TARGET]);
  return process.env;
}
