// The instance of the engine's module. An exception must not pass through it, so one from the rules waits here.

import load, { __wbg_reset_state as restart, initSync } from "../../generated/engine/novikov_wasm_engine.js";
import { instanceOf } from "../instance.js";

/**
 * The call under way, with what the rules have thrown in it, and what the module has thrown beneath them.
 * @type {{failure?: {thrown: unknown}, trap?: {thrown: unknown}} | undefined}
 */
let current;

/** @template T @param {() => T} call @returns {T} */
function around(call) {
  if (current) throw new TypeError("a method of the rules can't use a study, a game or a timeline");
  current = {};
  try {
    return call();
  } catch (thrown) {
    throw current.failure && !current.trap ? current.failure.thrown : thrown;
  } finally {
    current = undefined;
  }
}

export const instance = instanceOf({
  glue: { load, initSync, restart },
  name: "novikov/engine.wasm",
  locate: () => new URL("../../generated/engine/novikov_wasm_engine_bg.wasm", import.meta.url),
  around,
});

export const { acquire, alive, call, data, era, init, release } = instance;

/**
 * Runs a user's code for the module. If that throws, the module gets `undefined`, and ends the call in good order.
 * @template T @param {() => T} job @returns {T | undefined}
 */
export function callBack(job) {
  let answer;
  try {
    answer = job();
  } catch (thrown) {
    if (current) current.failure ??= { thrown };
  }
  if (current?.trap) throw current.trap.thrown;
  return current?.failure ? undefined : answer;
}

/**
 * Enters the module again from a user's code. It throws what has ended the call, if anything has.
 * @template T @param {() => T} job @returns {T}
 */
export function reenter(job) {
  if (current && !current.trap && !current.failure) {
    try {
      const answer = job();
      if (!current.failure) return answer;
    } catch (thrown) {
      current.trap ??= { thrown };
    }
  }
  throw (current?.trap ?? current?.failure)?.thrown;
}
