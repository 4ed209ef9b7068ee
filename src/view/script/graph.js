// The causal graph: a column for each self and one for the world, with time running down.

import { card, html, onResize, reveal, set, svg } from "./dom.js";
import { clamp, spell } from "./motion.js";

/** @import { Edge, Graph, GraphNode, Now, Panel, Run } from "./types.js" */

const [GUTTER, NODE_HEIGHT, ROW_HEIGHT, LANE_GAP] = [40, 36, 52, 34];
const TONE_SIGNS = { deed: "", fact: "", absence: "∅", success: "✓", failure: "✕" };

/**
 * Gives each moment a band of rows, in which each lane stacks its nodes. Those with no moment come first if they
 * are only causes, and otherwise last.
 * @param {Graph} graph
 */
function arrange(graph) {
  const effects = new Set(graph.edges.map((edge) => edge.to));
  /** @type {Map<number, number[]>} */
  const byMoment = new Map();
  graph.nodes.forEach((node, index) => {
    const moment = node.at ?? (effects.has(index) ? Number.MAX_SAFE_INTEGER : -1);
    byMoment.set(moment, [...(byMoment.get(moment) ?? []), index]);
  });
  const rows = graph.nodes.map(() => 0);
  let next = 0;
  const bands = [...byMoment].sort(([a], [b]) => a - b).map(([moment, members]) => {
    const first = next;
    const free = graph.lanes.map(() => first);
    for (const index of members) rows[index] = free[graph.nodes[index].lane]++;
    next = Math.max(...free);
    return { moment, first, count: next - first };
  });
  return { rows, bands, height: next * ROW_HEIGHT };
}

/**
 * @param {Run} run
 * @param {(node: GraphNode) => void} visit
 * @returns {Panel}
 */
export function graphPanel(run, visit) {
  const { lanes, nodes, edges, left_out } = run.graph;
  const { rows, bands, height } = arrange(run.graph);
  const heads = lanes.map(({ name, colour }) => html("span", { style: colour && `--self: ${colour}` }, [name]));
  const stripes = bands.map(({ moment, first, count }) =>
    html("div", { class: "nv-band", style: `top: ${first * ROW_HEIGHT}px; height: ${count * ROW_HEIGHT}px` }, [
      html("span", {}, [moment in run.ticks ? spell(run.ticks[moment]) : ""]),
    ]),
  );
  const buttons = nodes.map((node, index) => {
    const causes = edges.filter((edge) => edge.to === index).map((edge) => nodes[edge.from].text);
    const when = node.at === null ? "" : `, tick ${spell(run.ticks[node.at])}`;
    const title = `${node.text} (${lanes[node.lane].name}${when})${causes.length > 0 ? `\nfollows from: ${causes.join("; ")}` : ""}`;
    const sign = TONE_SIGNS[node.tone] + (node.looped ? "↻" : "");
    const button = html("button", { type: "button", class: `nv-node nv-${node.tone}`, title, tabindex: -1 }, [
      ...(sign ? [html("i", { "aria-hidden": "true" }, [sign])] : []),
      html("span", {}, [node.text]),
    ]);
    button.classList.toggle("nv-looped", node.looped);
    button.style.setProperty("--self", lanes[node.lane].colour);
    button.addEventListener("click", () => choose(index));
    return button;
  });
  const order = nodes.map((_, index) => index).sort((a, b) => rows[a] - rows[b] || nodes[a].lane - nodes[b].lane);
  const arrows = svg("svg", { "aria-hidden": "true", height });
  const head = html("div", { class: "nv-lanes" }, [html("span", {}, ["tick"]), ...heads]);
  const sheet = html("div", { class: "nv-sheet", style: `height: ${height}px` }, [...stripes, arrows, ...order.map((index) => buttons[index])]);
  const pane = html("div", { class: "nv-pane" }, [head, sheet]);
  if (left_out > 0) pane.append(html("p", { class: "nv-note" }, [`${spell(left_out)} more events are not shown.`]));

  // The graph is one stop for Tab. Inside it, the up and down arrows go from node to node.
  let chosen = order[0];
  if (order.length > 0) buttons[chosen].tabIndex = 0;
  /** @param {number} index */
  function choose(index) {
    set(buttons[chosen], { tabindex: -1, "aria-current": null });
    set(buttons[(chosen = index)], { tabindex: 0, "aria-current": "true" }).focus();
    visit(nodes[index]);
  }
  sheet.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    event.preventDefault();
    choose(order[clamp(order.indexOf(chosen) + (event.key === "ArrowUp" ? -1 : 1), 0, order.length - 1)]);
  });

  /** @param {Edge} edge @param {number} laneWidth */
  function arrow({ from, to, kind, looped }, laneWidth) {
    const width = laneWidth - LANE_GAP;
    const [a, b] = [from, to].map((index) => ({ x: GUTTER + nodes[index].lane * laneWidth + width / 2, y: (rows[index] + 0.5) * ROW_HEIGHT }));
    const [down, side] = [Math.sign(b.y - a.y), Math.sign(b.x - a.x)];
    const isBlocked = () => nodes.some((node, index) => node.lane === nodes[from].lane && (rows[index] - rows[from]) * (rows[index] - rows[to]) < 0);
    let d, tip;
    if (side === 0 && !isBlocked()) {
      const y = b.y - (down * NODE_HEIGHT) / 2;
      d = `M${a.x + (down < 0 ? 14 : 0)} ${a.y + (down * NODE_HEIGHT) / 2}V${y - down * 5}`;
      tip = `translate(${a.x + (down < 0 ? 14 : 0)} ${y}) rotate(${down * 90})`;
    } else {
      // Arrows leave below the middle of a side and arrive above it, so that the two can be told apart.
      const [out, into] = [side || 1, side || -1];
      const [x1, y1, x2, y2] = [a.x + (out * width) / 2, a.y + 6, b.x - (into * width) / 2, b.y - (down === 0 ? -6 : 6)];
      d = `M${x1} ${y1}C${x1 + out * 24} ${y1} ${x2 - into * 28} ${y2} ${x2 - into * 5} ${y2}`;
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

  function draw() {
    const laneWidth = clamp((pane.clientWidth - GUTTER) / lanes.length, 168, 330);
    head.style.gridTemplateColumns = `${GUTTER}px repeat(${lanes.length}, ${laneWidth}px)`;
    sheet.style.width = head.style.width = `${Math.floor(GUTTER + lanes.length * laneWidth)}px`;
    nodes.forEach((node, index) => {
      const [left, top] = [GUTTER + node.lane * laneWidth, (rows[index] + 0.5) * ROW_HEIGHT - NODE_HEIGHT / 2];
      Object.assign(buttons[index].style, { left: `${left}px`, top: `${top}px`, width: `${laneWidth - LANE_GAP}px`, height: `${NODE_HEIGHT}px` });
    });
    arrows.replaceChildren(svg("g", {}, edges.map((edge) => arrow(edge, laneWidth))));
  }

  let current = -1;
  /** @param {Now} now */
  function show(now) {
    const band = bands.findIndex(({ moment }) => moment === Math.round(now.time));
    if (band === current) return;
    stripes[current]?.classList.remove("nv-now");
    stripes[(current = band)]?.classList.add("nv-now");
    if (band >= 0 && !sheet.contains(document.activeElement)) reveal(pane, stripes[band]);
  }

  const element = card("graph", "What causes what", [pane], "↻ in a causal loop · dashed: back in time");
  return { element, show, dispose: onResize(pane, draw) };
}
