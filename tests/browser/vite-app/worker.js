import { check, init } from "novikov/init";
import address from "novikov/novikov.wasm?url";

const ready = init(address);
addEventListener("message", async ({ data }) => {
  try {
    await ready;
    postMessage(check(data.level, data.program, { timeoutMs: 10_000 }));
  } catch (error) {
    postMessage({ error: error.message });
  }
});
