// Small random worlds as plain data, the same as rules, and a brute force that works on the data alone.

import { FREE, Formula, Natural } from "novikov/engine";

const [ACTORS, FACTS, EVENTS] = [5, 4, 4];
const CHOICES = ["left", { by: [1, 2] }, "7"];

const range = (length) => Array.from({ length }, (_, place) => place);

/** A function that gives a whole number below its argument. */
export function dice(seed) {
  return (sides) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * sides);
  };
}

/** A statement, as nested arrays, about the events and the facts below `facts`. */
export function statement(roll, facts = FACTS, depth = 2) {
  if (depth === 0 || roll(4) === 0) return facts > 0 && roll(2) ? ["fact", roll(facts)] : ["event", roll(EVENTS)];
  const operators = ["not", "and", "or", "xor", "implies", "iff", "ifElse", "atLeast", "atMost", "exactly", "less", "product"];
  const operator = operators[roll(operators.length)];
  const arity = { not: 1, xor: 2, implies: 2, iff: 2 }[operator] ?? 3;
  return [operator, roll(4), ...range(arity).map(() => statement(roll, facts, depth - 1))];
}

export function randomWorld(roll) {
  const some = (from) => from.filter(() => roll(3) === 0);
  const branch = (actor, depth) =>
    depth > 0 && roll(3) > 0
      ? { read: roll(FACTS), sides: [branch(actor, depth - 1), branch(actor, depth - 1)] }
      : { events: some(range(EVENTS)), next: some(range(ACTORS).slice(actor + 1)) };
  return {
    // An actor has a tree for each choice, or just one. The first has choices, so that a game can assume every read.
    trees: range(ACTORS).map((actor) => range(actor === 0 ? 2 + roll(2) : 1 + roll(2)).map(() => branch(actor, 2))),
    definitions: range(FACTS).map((fact) => (roll(4) === 0 ? null : statement(roll, fact))),
    won: statement(roll),
    never: roll(4) === 0 ? statement(roll) : null,
  };
}

export const factOf = (number) => ({ is: "so", number });
export const eventOf = (number) => ["did", number];

export function formulaOf([operator, number, ...parts]) {
  if (operator === "fact") return Formula.fact(factOf(number));
  if (operator === "event") return Formula.event(eventOf(number));
  const [first, ...others] = parts.map(formulaOf);
  if (operator === "less") return Natural.fromBits(others).lessThan(Natural.count([first]).plus(number));
  if (operator === "product") return Natural.fromBits(others).times(Natural.count([first]).plus(1)).atLeast(number);
  return Formula[operator]?.(number, [first, ...others]) ?? first[operator](...others);
}

export const rulesOf = ({ trees, definitions, won, never }) => ({
  starts: () => [{ id: 0 }],
  choices: ({ id }) => (trees[id].length > 1 ? CHOICES.slice(0, trees[id].length) : []),
  act({ id }, scene) {
    const place = CHOICES.findIndex((choice) => JSON.stringify(choice) === JSON.stringify(scene.choice()));
    let node = trees[id][Math.max(place, 0)];
    // The keys come in another order than in a formula.
    while (node.sides) node = node.sides[Number(scene.read({ number: node.read, is: "so" }))];
    for (const event of node.events) scene.cause(eventOf(event));
    return node.next.map((id) => ({ id }));
  },
  define: ({ number }) => (definitions[number] ? formulaOf(definitions[number]) : FREE),
  won: () => formulaOf(won),
  never: () => (never ? formulaOf(never) : Formula.constant(false)),
});

export function holds([operator, number, ...parts], run) {
  if (operator === "fact") return run.facts[number];
  if (operator === "event") return run.events.has(number);
  const [a, b, c] = parts.map((part) => Number(holds(part, run)));
  const values = {
    not: !a, and: a && b && c, or: a || b || c, xor: a !== b, implies: a <= b, iff: a === b, ifElse: a ? b : c,
    atLeast: a + b + c >= number, atMost: a + b + c <= number, exactly: a + b + c === number,
    less: b + 2 * c < a + number, product: (b + 2 * c) * (a + 1) >= number,
  };
  return Boolean(values[operator]);
}

const factsIn = ([operator, number, ...parts]) => (operator === "fact" ? [number] : parts.flatMap(factsIn));

/** Tries every value of every fact with every way of choosing. */
export function bruteForce({ trees, definitions, won, never }) {
  const ways = trees.reduce((ways, own) => ways.flatMap((way) => range(own.length).map((choice) => [...way, choice])), [[]]);
  const timelines = [];
  for (const [bits, way] of range(2 ** FACTS).flatMap((bits) => ways.map((way) => [bits, way]))) {
    const run = { facts: range(FACTS).map((fact) => Boolean((bits >> fact) & 1)), events: new Set(), acts: [] };
    const [actors, met] = [new Set([0]), new Set([...factsIn(won), ...(never ? factsIn(never) : [])])];
    for (const id of actors) {
      let node = trees[id][way[id]];
      for (; node.sides; node = node.sides[Number(run.facts[node.read])]) met.add(node.read);
      node.events.forEach((event) => run.events.add(event));
      node.next.forEach((next) => actors.add(next));
      run.acts.push([id, trees[id].length > 1 ? CHOICES[way[id]] : null]);
    }
    for (const fact of met) if (definitions[fact]) factsIn(definitions[fact]).forEach((other) => met.add(other));
    const isBorneOut = (value, fact) => (definitions[fact] ? value === holds(definitions[fact], run) : met.has(fact) || !value);
    const isFirstOfItsKind = way.every((choice, id) => actors.has(id) || choice === 0);
    if (isFirstOfItsKind && run.facts.every(isBorneOut) && !(never && holds(never, run))) {
      timelines.push({ ...run, won: holds(won, run), free: [...met].filter((fact) => !definitions[fact]) });
    }
  }
  return timelines;
}

/** What tells a run of the brute force from every other. */
export const markOfRun = ({ acts, facts, events, won }) =>
  JSON.stringify([acts.toSorted((a, b) => a[0] - b[0]), facts, range(EVENTS).map((event) => events.has(event)), won]);

/** The same for a timeline of the package. */
export function markOfTimeline(timeline) {
  const acts = timeline.acts().map(({ actor, choice }) => [actor.id, choice]);
  const facts = timeline.values(range(FACTS).map((fact) => Formula.fact(factOf(fact))));
  const events = new Set(range(EVENTS).filter((event) => timeline.happened(eventOf(event))));
  timeline.free();
  return markOfRun({ acts, facts, events, won: timeline.won });
}
