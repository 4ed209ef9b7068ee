// Loading the module, and losing it. Each case has a process of its own.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { test } from "node:test";

/** Runs the source of `job` as a module, with `assert` and the package's `entry`. */
function inNewProcess(entry, job, ...flags) {
  const script = `import assert from "node:assert/strict"; await (${job})(await import("${entry}"));`;
  const options = { cwd: new URL("..", import.meta.url), encoding: "utf8" };
  const { status, stderr } = spawnSync(process.execPath, [...flags, "--input-type=module", "--eval", script], options);
  assert.equal(status, 0, stderr);
}

test("the module that a page downloads is under 3 MB", () => {
  const { size } = statSync(new URL(import.meta.resolve("novikov/novikov.wasm")));
  assert.ok(size < 3e6, `it has ${size} bytes`);
});

test("a game on its own rules downloads under 1.1 MB, with no maze in it", () => {
  const module = readFileSync(new URL(import.meta.resolve("novikov/engine.wasm")));
  assert.ok(module.length < 1.1e6, `it has ${module.length} bytes`);
  assert.ok(!module.includes("src/maze"));
});

test("`novikov/init` has the same names, and works once `init` is done", () => {
  inNewProcess("novikov/init", async ({ init, ...others }) => {
    await assert.rejects(init(new Uint8Array(8)), WebAssembly.CompileError);
    const loads = [init(), init()];
    assert.throws(() => others.check("$R:1,@", "fd;"), /await init\(\)/);
    await Promise.all(loads);
    const study = new others.Study("$R:1,@", "fd;");
    await init();
    assert.deepEqual({ ...(await import("novikov")) }, { init, ...others });
    assert.equal(study.check().verdict, "win");
  });
});

test("`require` works, and an `init` after the first call loses nothing", () => {
  inNewProcess("node:module", async ({ createRequire }) => {
    const { Study, init } = createRequire(import.meta.url)("novikov");
    const study = new Study("$R:1,@", "fd;");
    await init();
    assert.equal(study.check().verdict, "win");
  });
});

test("`init` takes the file that `novikov/novikov.wasm` names", () => {
  inNewProcess("novikov/init", async ({ init, check }) => {
    await init(import.meta.resolve("novikov/novikov.wasm"));
    assert.equal(check("$R:1,@", "fd;").verdict, "win");
  });
});

test("a trap is a NovikovError, and later calls get a new instance", () => {
  const runOutOfMemory = ({ NovikovError, Playback, Study, check, timelines }) => {
    const small = ["$R:1,@", "fd;"];
    const isInternal = (error) => error instanceof NovikovError && error.kind === "internal";
    const isTrap = (error) => isInternal(error) && error.cause instanceof WebAssembly.RuntimeError;
    for (let round = 0; round < 3; round++) {
      const [study, playback, list] = [new Study(...small), new Playback(check(...small).witness), timelines(...small)];
      assert.throws(() => check("$R:3000000", "forever { lt; }", { memoryMib: 4000 }), isTrap);
      const fresh = new Study(...small);
      for (const use of [() => study.count(), () => playback.summary, () => list.next()]) assert.throws(use, isInternal);
      study.free();
      playback.free();
      assert.equal(fresh.check().verdict, "win");
    }
  };
  // A page is 64 KiB, so this is a device that gives the module 32 MiB.
  inNewProcess("novikov", runOutOfMemory, "--wasm-max-mem-pages=512");
});

test("so is a trap beneath a user's act, even if that catches it", () => {
  const runOutOfMemory = ({ Formula, FREE, Natural, NovikovError, StudyOf }) => {
    const bits = Natural.count(Array.from({ length: 40 }, (_, place) => Formula.fact(place)));
    const rules = { starts: () => [0], act: () => [], define: () => FREE, won: () => bits.equals(40).and(bits.atLeast(1)) };
    const hoard = (_, scene) => {
      assert.throws(() => Array.from({ length: 1000 }, () => scene.cause("x".repeat(2 ** 20))));
      return [];
    };
    const { witness } = new StudyOf(rules).check();
    const before = witness.values([bits]);
    const isTrap = (error) => error instanceof NovikovError && error.cause instanceof WebAssembly.RuntimeError;
    assert.throws(() => new StudyOf({ ...rules, act: hoard }), isTrap);
    assert.equal(new StudyOf(rules).count().winning, 1n);
    assert.deepEqual(witness.values([bits]), before);
  };
  inNewProcess("novikov/engine", runOutOfMemory, "--wasm-max-mem-pages=512");
});
