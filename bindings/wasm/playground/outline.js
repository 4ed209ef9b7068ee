// The statements of a program as a tree, for comparing programs. Whether a text is a program is for the library to say.

/** @typedef {{head: string, line?: number, body?: Statement[]}} Statement */

const TOKEN = /\/\/.*|\bdebug\s*\((?:[^()]|\([^()]*\))*\)|[{}\n]|[\w-]+(?:\s*\([^()]*\))?/g;

/** Each word and brace that bears on what the program does. @param {string} text */
function* tokens(text) {
  let line = 1;
  for (const [token] of text.matchAll(TOKEN)) {
    if (!/^(\n|\/\/|debug\b)/.test(token)) yield { head: token === "slp" ? "sleep" : token.replace(/\s/g, ""), line };
    line += token.split("\n").length - 1;
  }
}

/** A block that is still open ends with the text. @param {string} text */
export function outline(text) {
  /** @type {Statement[][]} */
  const open = [[]];
  for (const statement of tokens(text)) {
    const block = open[open.length - 1];
    if (statement.head === "{") open.push(Object.assign(block.at(-1) ?? {}, { body: [] }).body);
    else if (statement.head !== "}") block.push(statement);
    else if (open.length > 1) open.pop();
  }
  return open[0];
}

/** How many more blocks `text` opens than it closes. @param {string} text */
export const openBlocks = (text) => Array.from(tokens(text)).reduce((sum, { head }) => sum + Number(head === "{") - Number(head === "}"), 0);

/** @param {Statement[]} statements @returns {string} */
export const spelled = (statements) => statements.map(({ head, body }) => (body ? `${head} { ${spelled(body)} }` : `${head};`)).join(" ");

/** What two programs share if they differ only in layout, in comments, and in idling at the end. @param {string} text */
export function gist(text) {
  const heads = Array.from(tokens(text), ({ head }) => head);
  return heads.slice(0, heads.findLastIndex((head) => head !== "sleep" && head !== "stop") + 1).join(" ");
}
