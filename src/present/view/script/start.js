// Starts the viewer on the page that `novikov view` writes.

import { mount } from "./mount.js";

const host = /** @type {HTMLElement} */ (document.getElementById("viewer"));
mount(host, JSON.parse(document.getElementById("data")?.textContent ?? ""));
/** @type {HTMLElement} */ (host.firstElementChild).focus({ preventScroll: true });
