// Builds elements. Strings become text nodes, so nothing from a file is ever parsed as markup.

/** @typedef {Record<string, string | number | null>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A null removes the attribute.
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null) element.removeAttribute(name);
    else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, children = []) {
  const element = set(document.createElement(tag), attributes);
  for (const child of children) element.append(child);
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, children = []) {
  const element = set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  for (const child of children) element.append(child);
  return element;
}

/** @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {string} name @param {string} title @param {(Node | string)[]} children @param {string} [aside] */
export function card(name, title, children, aside = "") {
  const heading = html("h2", {}, [title, html("span", {}, [aside])]);
  return html("section", { class: `nv-card nv-${name}`, "aria-label": title }, [heading, ...children]);
}

/**
 * Scrolls `pane`, and not the page, until `child` is in sight.
 * @param {HTMLElement} pane
 * @param {Element} child
 */
export function reveal(pane, child) {
  const [outer, inner] = [pane.getBoundingClientRect(), child.getBoundingClientRect()];
  if (inner.top < outer.top + 30 || inner.bottom > outer.bottom) {
    pane.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
  }
  const isCut = inner.left > outer.right - 80 || (inner.right > outer.right && inner.width < outer.width - 60);
  if (inner.left < outer.left || isCut) pane.scrollLeft += inner.left - outer.left - 60;
}

/**
 * Calls `draw` whenever the size of `element` changes, and returns a function that ends this.
 * @param {Element} element
 * @param {() => void} draw
 */
export function onResize(element, draw) {
  const observer = new ResizeObserver(draw);
  observer.observe(element);
  return () => observer.disconnect();
}
