// Type-checked against the packed package. It names each type that users rely on.

import { NovikovError, Playback, Study, check, explain, readLevel, readProgram, solve, timelines, view } from "novikov";
import type * as N from "novikov";
import { Game, objection, obstacle, rangeOf, shortcuts } from "novikov";
import { FREE, Formula, GameOf, Natural, StudyOf, TimelineOf } from "novikov/engine";
import type * as Own from "novikov/engine";
import { init as initEngine } from "novikov/engine/init";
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

interface Walker {
  at: [number, number];
  tick: number;
}
type Fact = ["open", number] | "heads";
type Event = { pressed: [number, number]; tick: number };
type Choice = "wait" | "walk";

const rules: Own.Rules<Walker, Fact, Event, Choice> = {
  starts: () => [{ at: [0, 0], tick: 0 }],
  choices: () => ["wait", "walk"],
  moment: ({ tick }) => ["walker", [tick]],
  act({ at, tick }, scene) {
    if (scene.choice() === "walk" && scene.read(["open", tick])) scene.cause({ pressed: at, tick });
    // @ts-expect-error There is no such fact.
    scene.read(["shut", tick]);
    return [];
  },
  define: (fact) => (fact === "heads" ? FREE : Formula.event({ pressed: [1, 0], tick: fact[1] }).or(Formula.fact("heads").not())),
  won: () => Formula.any([Formula.fact(["open", 1]), Formula.event({ pressed: [0, 0], tick: 2 }), Formula.constant(false)]),
  // @ts-expect-error A fact is no event.
  never: () => Formula.all([Formula.event("heads")]).not(),
};

class Note {
  starts = () => ["inventor"];
  act(_inventor: string, scene: Own.Scene<"arrives", "sent">): string[] {
    if (scene.read("arrives")) scene.cause("sent");
    return [];
  }
  define = (_fact: "arrives") => Formula.event("sent");
  won = () => Formula.fact("arrives");
}
new StudyOf(new Note()).minimalParadox() satisfies "arrives"[] | null;

await initEngine(fetch("engine.wasm"));
using own = new StudyOf(rules, limits satisfies Own.Limits).given(Formula.fact("heads")).withChance("heads", "1/3");
const opened = Natural.count([0, 1].map((tick) => Formula.fact(["open", tick]))).plus(1);
own.histogram(opened)[0].timelines satisfies bigint;
own.consequences()?.[0].subject.pressed satisfies [number, number] | undefined;
own.explainParadox() satisfies Own.ParadoxOf<Fact> | null;
own.objection(own.proof() satisfies Own.ProofOf) satisfies string | null;
const [run] = own.timelines() satisfies Own.List<TimelineOf<Walker, Fact, Event, Choice>>;
own.most(opened)?.timeline.values([opened, opened.atMost(2)]) satisfies [bigint, boolean] | undefined;
run.acts()[0] satisfies Own.ActOf<Walker, Fact, Event, Choice>;
TimelineOf.fromJSON(rules, run.toJSON() satisfies Own.StoredTimeline).causalGraph() satisfies Own.CausalGraphOf<Walker, Fact, Event>;

using played = GameOf.fromJSON(rules, new GameOf(rules).toJSON() satisfies Own.SavedGame);
const turn: Own.TurnOf<Walker, Fact, Event, Choice> = played.act("walk", [{ fact: ["open", 0], value: true }]);
(turn.new_debts[0] satisfies Own.DebtOf<Walker, Fact, Choice>).read_by satisfies Own.DeedOf<Walker, Choice> | null;
const route: Own.KeyOf<Fact, Choice>[] | null = played.walkthrough({ shortest: true, without: { pressed: [0, 0], tick: 1 } });
route?.forEach(({ choice, assumed }) => played.act(choice, assumed satisfies Own.Claim<Fact>[]));
played.player?.at satisfies [number, number] | undefined;

// @ts-expect-error There is no such choice.
played.act("run");
// @ts-expect-error A tick is a number.
own.sometimes(Formula.fact(["open", "now"]));
// @ts-expect-error Nor is this a fact, however deep in a number.
played.values([opened.times(Natural.fromBits([Formula.fact("tails")]))]);
// @ts-expect-error A player has no name.
void played.player?.name;
// @ts-expect-error The maze's queries are strings.
study.always(Formula.constant(true));

export { parts, range, debts, status, ways, keys };
export { verdict, glides, graph, why, count, finding, consequences, explanation, cost, tile, warnings, unmount, line };
