// Loads everything that the page needs, and says so if that is slow or fails. Until then nothing can be typed or stored.

const SLOW_MS = 4000;

const [loading, text, retry] = ["loading", "loading-text", "retry"].map(
  (id) => /** @type {HTMLElement} */ (document.getElementById(id)),
);

/** @param {string} name */
async function download(name) {
  const response = await fetch(name).catch(() => Promise.reject(new Error(`${name} could not be fetched`)));
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${name}`);
  return response;
}

/** @param {string} news */
function complain(news) {
  text.textContent = `${news} Your drafts are untouched.`;
  retry.hidden = false;
}

retry.addEventListener("click", () => location.reload());
const timer = setTimeout(complain, SLOW_MS, "Still loading: the connection seems slow.");
try {
  const [{ start }, examples, module] = await Promise.all([
    import("./main.js"),
    download("examples.json").then((response) => response.json()),
    download("novikov.wasm").then(async (response) => WebAssembly.compile(await response.arrayBuffer())),
  ]);
  await start(examples, module);
  loading.remove();
} catch (error) {
  complain(`The playground could not be loaded: ${error instanceof Error ? error.message : error}.`);
} finally {
  clearTimeout(timer);
}

export {};
