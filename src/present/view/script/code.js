// The program, with the statement that each self is running.

import { present, timeOf } from "./axis.js";
import { card, html, reveal, set } from "./dom.js";
import { lastMoment, lastUpTo, poseAt } from "./motion.js";

/** @import { Data, Leg, Now, Panel, Run, Span } from "./types.js" */

const MOST_MARKED_SELVES = 6;

/**
 * A line's text with `spans` wrapped in elements. They may reach beyond the line. Of two that overlap, the first wins.
 * @param {[number, string]} line
 * @param {{span: Span, wrap: (text: string) => Node}[]} spans
 */
function decorated([offset, text], spans) {
  // The text of `debug` may hold slashes that begin no comment.
  const code = (text.includes("debug") ? text : text.split("//", 1)[0]).trimEnd();
  const [bytes, decoder] = [new TextEncoder().encode(code), new TextDecoder()];
  const indent = code.length - code.trimStart().length;
  const parts = [];
  let done = 0;
  for (const { span, wrap } of spans.toSorted((a, b) => a.span.start - b.span.start)) {
    const [start, end] = [Math.max(span.start - offset, done, indent), Math.min(span.end - offset, bytes.length)];
    if (start >= end) continue;
    parts.push(decoder.decode(bytes.subarray(done, start)), wrap(decoder.decode(bytes.subarray(start, end))));
    done = end;
  }
  return [
    ...parts,
    decoder.decode(bytes.subarray(done)),
    html("span", { class: "nv-comment" }, [text.slice(code.length)]),
  ];
}

/** @param {Data} data @param {Run} run @returns {Panel & {mark: (span: Span | null) => void}} */
export function codePanel(data, run) {
  const { lines, left_out } = run.listing ?? data.listing;
  const needed = (run.listing ? [] : data.needed).map((span) => ({
    span,
    wrap: (/** @type {string} */ text) =>
      html("span", { class: "nv-needed", title: "Never runs, and yet is needed" }, [text]),
  }));
  const rows = lines.map((line) => html("li", {}, [html("code", {}, decorated(line, needed))]));
  const list = html("ol", {}, rows);
  const pane = html("div", { class: "nv-pane", tabindex: 0, role: "group", "aria-label": "Source" }, [list]);
  if (left_out > 0) pane.append(html("p", { class: "nv-note" }, [`${left_out} more lines are not shown.`]));
  const element = card("code", "Program", [pane], needed.length > 0 ? "dotted: never runs, and yet is needed" : "");

  /** @type {{span: Span, leg: Leg | null}[]} */
  let running = [];

  /** @param {Span} span */
  const rowOf = (span) => (span.line > lines.length ? -1 : lastUpTo(lines, ([offset]) => offset, span.start));

  /** @param {typeof running} next */
  function highlight(next) {
    if (
      next.length === running.length &&
      next.every((item, at) => item.span === running[at].span && item.leg === running[at].leg)
    )
      return;
    const touched = new Set([...running, ...next].map(({ span }) => rowOf(span)));
    running = next;
    for (const row of touched) {
      if (row < 0) continue;
      const here = next.filter(({ span }) => rowOf(span) === row);
      const marks = here.map(({ span, leg }) => ({
        span,
        wrap: (/** @type {string} */ text) => html("mark", { style: leg && `--self: ${leg.colour}` }, [text]),
      }));
      const badges = here.flatMap(({ leg }) =>
        leg?.badge
          ? html("span", { class: "nv-chip", style: `--self: ${leg.colour}`, title: leg.name }, [leg.badge])
          : [],
      );
      rows[row].replaceChildren(
        html("code", {}, decorated(lines[row], [...marks, ...needed])),
        html("span", { class: "nv-chips" }, badges),
      );
      set(rows[row], { "aria-current": here.length > 0 ? "step" : null });
    }
    const row = next.length > 0 ? rows[rowOf(next[0].span)] : undefined;
    if (row) reveal(pane, row.querySelector("mark") ?? row);
  }

  /** @param {Now} now */
  function show(now) {
    const active = present(run, now).flatMap((leg) => {
      const time = timeOf(leg, now);
      const span = (time >= lastMoment(leg) && leg.fault) || poseAt(leg, time).frame.span;
      return span ? { span, leg } : [];
    });
    highlight(active.slice(0, MOST_MARKED_SELVES));
  }

  return { element, show, mark: (span) => span && highlight([{ span, leg: null }]) };
}
