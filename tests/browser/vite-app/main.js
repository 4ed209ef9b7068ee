import { check, init } from "novikov/init";

const show = (id, text) => (document.getElementById(id).textContent = text);

// The message is posted before the worker has started.
const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
worker.onmessage = ({ data }) => show("worker", data.verdict ?? data.error);
worker.postMessage({ level: "$R:9,]:0,>:-5,+:0,@", program: "repeat(4) { fd; }" });

// Given no address, `init` finds the module by itself.
init().then(() => show("page", check("$R:1,@", "fd;").verdict));
