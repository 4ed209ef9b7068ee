// Serves site/ to this machine only, on the port in $PORT or else 8000.

import { createServer } from "node:http";
import { fileURLToPath } from "node:url";

import sirv from "sirv";

const server = createServer(sirv(fileURLToPath(new URL("../site", import.meta.url)), { dev: true }));
server.on("error", (error) => {
  console.error(`Can't serve the playground: ${error.message}. PORT chooses another port.`);
  process.exitCode = 1;
});
server.listen(Number(process.env.PORT ?? 8000), "127.0.0.1", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`The playground is at http://127.0.0.1:${port}/`);
});
