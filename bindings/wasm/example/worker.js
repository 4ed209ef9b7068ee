// Finds a hint off the page's thread. It is sent a saved game, and answers with the keys that win from there.

import address from "novikov/engine.wasm?url";
import { GameOf, init } from "novikov/engine/init";

import { rules } from "./rules.js";

const ready = init(address);
addEventListener("message", async ({ data: saved }) => {
  try {
    await ready;
    postMessage({ keys: GameOf.fromJSON(rules, saved).walkthrough({ shortest: true, timeoutMs: 20_000 }) });
  } catch (error) {
    postMessage({ error: String(error) });
  }
});
