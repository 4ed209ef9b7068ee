// The causal graph: a column for each self and one for the world, with time running down.

import { failingLeg } from "./axis.js";
import { card, html, onResize, reveal, set, svg } from "./dom.js";
import { clamp, spell } from "./motion.js";

/** @import { Edge, Graph, GraphNode, Now, Panel, Run } from "./types.js" */

const [GUTTER, LANE_GAP, ROW_GAP, LOWEST_NODE] = [40, 28, 16, 32];
/** Lanes are squeezed only if that makes them all fit. */
const [SQUEEZED_LANE, SCROLLED_LANE, WIDEST_LANE] = [104, 136, 300];
const TONE_SIGNS = { deed: "", fact: "", absence: "∅", success: "✓", failure: "✕" };

/** A node leaves out where it happens, which a click shows on the map. @param {string} text */
const terse = (text) =>
  text
    .replace(/,? at \(-?\d+, -?\d+\)/g, "")
    .replace(/, (\d+\))/g, ",\u00a0$1")
    .replace(/ -(\d)/g, " −$1");

/** Path data through `points`, with rounded corners. @param {number[][]} points */
function rounded(points) {
  /** @type {(from: number[], to: number[]) => number[]} */
  const toward = (from, to) => from.map((value, axis) => value + clamp((to[axis] - value) / 2, -7, 7));
  const corners = points
    .slice(1, -1)
    .map((corner, at) => `L${toward(corner, points[at])}Q${corner} ${toward(corner, points[at + 2])}`);
  return `M${points[0]}${corners.join("")}L${points.at(-1)}`;
}

/**
 * Gives each moment a band of rows, in which each lane stacks its nodes. One with no moment, such as a hidden bit,
 * goes beside its first effect, or last if it has none.
 * @param {Graph} graph
 */
function arrange(graph) {
  const firstEffect = (/** @type {number} */ index) =>
    Math.min(...graph.edges.filter((edge) => edge.from === index).map((edge) => graph.nodes[edge.to].at ?? Infinity));
  /** @type {Map<number, number[]>} */
  const byMoment = new Map();
  graph.nodes.forEach((node, index) => {
    const moment = node.at ?? firstEffect(index);
    byMoment.set(moment, [...(byMoment.get(moment) ?? []), index]);
  });
  const rows = graph.nodes.map(() => 0);
  let next = 0;
  const bands = [...byMoment]
    .sort(([a], [b]) => a - b)
    .map(([moment, members]) => {
      const first = next;
      const free = graph.lanes.map(() => first);
      members.sort((a, b) => Number(graph.nodes[b].tone === "absence") - Number(graph.nodes[a].tone === "absence"));
      for (const index of members) rows[index] = free[graph.nodes[index].lane]++;
      next = Math.max(...free);
      return { moment, first, count: next - first };
    });
  return { rows, bands, rowCount: next };
}

/**
 * @param {Run} run
 * @param {(node: GraphNode) => void} visit
 * @returns {Panel}
 */
export function graphPanel(run, visit) {
  const { lanes, nodes, edges, left_out } = run.graph;
  const { rows, bands, rowCount } = arrange(run.graph);
  /** The top of each row and the end of the last, in pixels. A row is as tall as its longest text. */
  let tops = [0];
  const middleOf = (/** @type {number} */ row) => (tops[row] + tops[row + 1]) / 2;
  const heightOf = (/** @type {number} */ row) => tops[row + 1] - tops[row] - ROW_GAP;
  const heads = lanes.map(({ name, colour }) => html("span", { style: colour && `--self: ${colour}` }, [name]));
  const stripes = bands.map(({ moment }) =>
    html("div", { class: "nv-band" }, [html("span", {}, [moment in run.ticks ? spell(run.ticks[moment]) : ""])]),
  );
  const buttons = nodes.map((node, index) => {
    const causes = edges.filter((edge) => edge.to === index).map((edge) => nodes[edge.from].text);
    const when = node.at === null ? "" : `, tick ${spell(run.ticks[node.at])}`;
    const title = `${node.text} (${lanes[node.lane].name}${when})${causes.length > 0 ? `\nfollows from: ${causes.join("; ")}` : ""}`;
    const sign = TONE_SIGNS[node.tone] || (node.looped ? "↻" : "");
    const button = html("button", { type: "button", class: `nv-node nv-${node.tone}`, title, tabindex: -1 }, [
      ...(sign ? [html("i", { "aria-hidden": "true" }, [sign])] : []),
      html("span", {}, [terse(node.text)]),
    ]);
    button.classList.toggle("nv-looped", node.looped);
    button.style.setProperty("--self", lanes[node.lane].colour);
    button.addEventListener("click", () => choose(index));
    return button;
  });
  const order = nodes.map((_, index) => index).sort((a, b) => rows[a] - rows[b] || nodes[a].lane - nodes[b].lane);
  const arrows = svg("svg", { "aria-hidden": "true" });
  const head = html("div", { class: "nv-lanes" }, [html("span", {}, ["tick"]), ...heads]);
  const sheet = html("div", { class: "nv-sheet" }, [...stripes, arrows, ...order.map((index) => buttons[index])]);
  const pane = html("div", { class: "nv-pane" }, [head, sheet]);
  if (left_out > 0) pane.append(html("p", { class: "nv-note" }, [`${spell(left_out)} more events are not shown.`]));

  // A scroll bar may be invisible.
  const overflow = html("p", { class: "nv-note nv-overflow", hidden: "" }, [`Scroll sideways for all ${lanes.length} columns.`]);

  // The graph is one stop for Tab. Inside it, the up and down arrows go from node to node.
  let chosen = order[0];
  if (order.length > 0) buttons[chosen].tabIndex = 0;
  /** @param {number} index */
  function choose(index) {
    set(buttons[chosen], { tabindex: -1, "aria-current": null });
    set(buttons[(chosen = index)], { tabindex: 0, "aria-current": "true" }).focus();
    visit(nodes[index]);
    reveal(pane, buttons[index]);
  }
  sheet.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    event.preventDefault();
    choose(order[clamp(order.indexOf(chosen) + (event.key === "ArrowUp" ? -1 : 1), 0, order.length - 1)]);
  });

  /** @param {Edge} edge @param {number} laneWidth */
  function arrow({ from, to, kind, looped }, laneWidth) {
    const width = laneWidth - LANE_GAP;
    const [a, b] = [from, to].map((index) => ({
      x: GUTTER + nodes[index].lane * laneWidth + width / 2,
      y: middleOf(rows[index]),
      height: heightOf(rows[index]),
    }));
    const [down, side] = [Math.sign(b.y - a.y), Math.sign(b.x - a.x)];
    const isBlocked = () =>
      nodes.some(
        (node, index) => node.lane === nodes[from].lane && (rows[index] - rows[from]) * (rows[index] - rows[to]) < 0,
      );
    let d, tip;
    if (side === 0 && !isBlocked()) {
      const y = b.y - (down * b.height) / 2;
      d = `M${a.x + (down < 0 ? 14 : 0)} ${a.y + (down * a.height) / 2}V${y - down * 5}`;
      tip = `translate(${a.x + (down < 0 ? 14 : 0)} ${y}) rotate(${down * 90})`;
    } else {
      // Arrows keep to the gaps between lanes and rows, so that none seems to touch a node that it passes.
      const [out, into] = [side || 1, side || -1];
      const [x1, y1, x2, y2] = [
        a.x + (out * width) / 2,
        a.y + 6,
        b.x - (into * width) / 2,
        b.y + (down === 0 ? 6 : -6),
      ];
      const slot = LANE_GAP / 2 + (down < 0 ? 5 : -4) + 3 * (from % 2);
      const [gap1, gap2] = [x1 + (out > 0 ? slot : slot - LANE_GAP), x2 + (into > 0 ? slot - LANE_GAP : slot)];
      const crossing = down > 0 ? tops[rows[to]] : tops[rows[to] + 1] - 2;
      const detour =
        Math.abs(gap1 - gap2) < 1
          ? []
          : [
              [gap1, crossing],
              [gap2, crossing],
            ];
      d = rounded([[x1, y1], [gap1, y1], ...detour, [gap2, y2], [x2 - into * 4, y2]]);
      tip = `translate(${x2} ${y2}) rotate(${into > 0 ? 0 : 180})`;
    }
    const goesBack = (nodes[to].at ?? Infinity) < (nodes[from].at ?? -Infinity);
    const classes = ["nv-edge", `nv-link-${kind}`, looped ? "nv-looped" : "", goesBack ? "nv-back" : ""];
    return svg("g", { class: classes.join(" ") }, [
      svg("title", {}, [kind]),
      svg("path", { d }),
      svg("polygon", { points: "0,0 -7,-4 -7,4", transform: tip }),
    ]);
  }

  let [current, hasFailed] = [-1, false];
  /** Brings into sight the node at which the run fails, if it has just done so, or else the present band. */
  function follow() {
    const target = hasFailed ? buttons[run.graph.failure ?? -1] : stripes[current];
    if (target) reveal(pane, target);
  }
  function draw() {
    const room = (pane.clientWidth - GUTTER) / lanes.length;
    overflow.hidden = room >= SQUEEZED_LANE;
    const laneWidth = overflow.hidden ? Math.min(room, WIDEST_LANE) : SCROLLED_LANE;
    head.style.gridTemplateColumns = `${GUTTER}px repeat(${lanes.length}, ${laneWidth}px)`;
    sheet.style.width = head.style.width = `${Math.floor(GUTTER + lanes.length * laneWidth)}px`;
    for (const button of buttons) Object.assign(button.style, { width: `${laneWidth - LANE_GAP}px`, height: "auto" });
    const heights = Array.from({ length: rowCount }, () => LOWEST_NODE);
    buttons.forEach((button, index) => (heights[rows[index]] = Math.max(heights[rows[index]], button.offsetHeight + 1)));
    tops = [0];
    for (const [row, height] of heights.entries()) tops.push(tops[row] + height + ROW_GAP);
    sheet.style.height = arrows.style.height = `${tops[rowCount]}px`;
    bands.forEach(({ first, count }, index) =>
      Object.assign(stripes[index].style, { top: `${tops[first]}px`, height: `${tops[first + count] - tops[first]}px` }),
    );
    nodes.forEach((node, index) =>
      Object.assign(buttons[index].style, {
        left: `${GUTTER + node.lane * laneWidth}px`,
        top: `${tops[rows[index]] + ROW_GAP / 2}px`,
        height: `${heightOf(rows[index])}px`,
      }),
    );
    follow();
    arrows.replaceChildren(
      svg(
        "g",
        {},
        edges.map((edge) => arrow(edge, laneWidth)),
      ),
    );
  }

  /** @param {Now} now */
  function show(now) {
    const band = bands.findIndex(({ moment }) => moment === Math.round(now.time));
    const fails = now.contradicted || (now.time === run.failure?.at && (!now.leg || now.leg === failingLeg(run)));
    if (band === current && fails === hasFailed) return;
    hasFailed = fails;
    stripes[current]?.classList.remove("nv-now");
    stripes[(current = band)]?.classList.add("nv-now");
    if (hasFailed || !sheet.contains(document.activeElement)) follow();
  }

  const element = card("graph", "What causes what", [pane, overflow], "↻ in a causal loop · dashed: back in time");
  return { element, show, dispose: onResize(pane, draw) };
}
