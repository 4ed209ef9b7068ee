// Type-checked against the packed package. It names each type that users rely on.

import { NovikovError, Playback, Study, check, explain, readLevel, readProgram, solve, timelines, view } from "novikov";
import type * as N from "novikov";
import { Game, objection, obstacle, rangeOf, shortcuts } from "novikov";
import * as explicit from "novikov/init";
import { mount } from "novikov/viewer";
import "novikov/viewer.css";

const limits: N.Limits = { timeoutMs: 16, memoryMib: 64 };
const level: N.Level = { map: "$R:1 @" };
const recording: N.Recording = { tick_length: 1, actions: [{ time: 0, action: "fd" }] };
const keyboard: N.Level = { map: "$R:1 @", compass: true, bumps: true, names: { 0: "vault" }, meta: { par: [1] } };
check({ ...keyboard, gate: [{ signal: 0, all: [1], none: [2] }] }, { tick_length: 1, actions: [{ time: 0, action: "east" }] });
const report: N.Report = check(level, recording, limits);
const verdict: "win" | "lose" | "paradox" = report.verdict satisfies N.Verdict;
const all: N.Timeline[] = [...timelines("$R:1,@", "fd;")];

const playback = new Playback(all[0]);
const world: N.World = playback.worldAt(all[0].robots[0].steps[0].tick);
const glides: N.Glide[] = playback.positionsAt(world.selves[0].cell.x);
const graph: N.CausalGraph = playback.causalGraph();
const why: N.Why = playback.why({ signal: 0 } satisfies N.Question, 1);

const step: N.Step = (all[0].robots[0] satisfies N.Robot).steps[0];
const parts: [N.Action, N.Cell, N.Heading, N.Presence, N.Door] = [
  step.action,
  step.cell,
  step.heading,
  world.selves[0],
  world.doors[0],
];
const range = (span: N.Span): [number, number] => rangeOf("fd;", span);

using study = new Study(level).given("win");
using list: N.List<N.Timeline> = study.timelines();
list.free();
const count: bigint = study.count().timelines;
const finding: N.Finding = study.always("win");
const consequences: N.Consequence[] | null = study.consequences();
study.withChance(0, "1/3").chance("win") satisfies string | null;
[study.marginals(["win"])[0], study.countBy(["win"])[0].timelines, study.countDistinct(["win"])] satisfies bigint[];
study.most(["win"]) satisfies N.Best | null;
objection(study.proof({ claim: "!crash" }) satisfies N.Proof, level) satisfies string | null;

const explanation: N.Explanation = explain(level);
const outcome: N.Outcome = solve(level, { hint: "fd;", thorough: true, timeoutMs: 100 });
const without: N.Mechanism[] = [{ kind: "going_back" }, { kind: "cells", cells: [{ x: 0, y: 0 }] }];
solve(level, { hasty: true, without, onBetter: (better: N.Outcome) => better.outcome });
const ways: [N.Shortcuts, string | null] = [shortcuts(level), obstacle(level, { without })];
const keys: N.Walkthrough = new Game(level).walkthrough({ debts: true });
const cost: number | undefined = outcome.outcome === "solved" ? outcome.cost : undefined;
const tile: N.Tile = readLevel(new Uint8Array()).tiles[0][0];
const warnings: (N.Warning & N.Diagnostic)[] = readProgram("").warnings;
const unmount: () => void = mount(document.body, view(level) satisfies N.Page);
const line = (error: unknown): number | undefined =>
  error instanceof NovikovError ? error.diagnostic?.span?.line : undefined;

using game = new Game(level, { bits: { 0: 1 }, seed: 7 }).clone();
const claims: N.Claim[] = game.preview("fd").reads.map(({ fact, value }) => ({ fact, value: !value }));
const debts: N.Debt[] = (game.act("fd", claims) satisfies N.ActionReport).new_debts;
const status: "consistent" | "owing" | "broken" = (game.state() satisfies N.GameState).status;
Game.fromJSON(game.toJSON() satisfies N.SavedGame).world() satisfies N.World;
Game.fromRecording(level, game.recording(), limits).positionsAt(game.ticks[1]) satisfies N.Glide[];

await explicit.init();
await explicit.init(fetch("novikov.wasm"));
explicit.check(level) satisfies explicit.Report satisfies N.Report;
playback.flatGraph().nodes[0].cell_x satisfies string | number | boolean;

// @ts-expect-error The limit is `timeoutMs`.
check(level, "", { timeout: 1 });
// @ts-expect-error A paradox has no witness.
void report.witness.won;
// @ts-expect-error There is no such action.
check(level, { tick_length: 1, actions: [{ time: 0, action: "jump" }] });

export { parts, range, debts, status, ways, keys };
export { verdict, glides, graph, why, count, finding, consequences, explanation, cost, tile, warnings, unmount, line };
