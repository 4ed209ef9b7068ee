// What the page says of each command, tile and setting.

/** @import { Action, Tile } from "../js/api.js" */
/** @import { LevelReading } from "./reading.js" */

/**
 * @typedef {object} Command
 * @property {string} word
 * @property {string} name
 * @property {string} meaning
 * @property {string} [template] A CodeMirror snippet, unless the word and a semicolon are all.
 * @property {"compass" | "rewinds" | "boxes"} [needs] What a level must have for it to be of use.
 */

/** @type {Record<Action, Omit<Command, "word">>} */
const ACTION_WORDS = {
  fd: { name: "forward", meaning: "Moves one cell ahead." },
  lt: { name: "turn left", meaning: "Turns left, on the spot." },
  rt: { name: "turn right", meaning: "Turns right, on the spot." },
  north: { name: "up", meaning: "Faces the top of the map and moves one cell.", needs: "compass" },
  south: { name: "down", meaning: "Faces the bottom of the map and moves one cell.", needs: "compass" },
  west: { name: "left", meaning: "Faces the left of the map and moves one cell.", needs: "compass" },
  east: { name: "right", meaning: "Faces the right of the map and moves one cell.", needs: "compass" },
  sleep: { name: "wait", meaning: "Waits for one tick. It may be spelled `slp`." },
  look: { name: "look ahead", meaning: "Senses whether the cell ahead looks open or closed." },
  record: { name: "save this spot", meaning: "Saves this cell and tick, for `rewind`.", needs: "rewinds" },
  rewind: {
    name: "go back in time",
    meaning: "Jumps to the saved cell and tick, which at first are the start and tick 0. With no rewind left, it waits.",
    needs: "rewinds",
  },
  grab: { name: "lift a box", meaning: "Picks up the box ahead.", needs: "boxes" },
  drop: { name: "put it down", meaning: "Puts the held box down ahead.", needs: "boxes" },
};

/** @param {string} head */
const block = (head) => `${head} {\n\t\${}\n}`;

export const ACTIONS = Object.entries(ACTION_WORDS).map(([word, rest]) => ({ word: /** @type {Action} */ (word), ...rest }));

/** @type {Command[]} */
export const COMMANDS = [
  ...ACTIONS,
  { word: "repeat", name: "n times", meaning: "Runs its block that many times.", template: block("repeat(${1:3})") },
  { word: "forever", name: "loop", meaning: "Runs its block again and again.", template: block("forever") },
  { word: "ifOpen", name: "after a look", meaning: "Runs its block if the latest `look` saw open.", template: block("ifOpen") },
  {
    word: "ifClosed",
    name: "after a look",
    meaning: "Runs its block if the latest `look` saw closed.",
    template: block("ifClosed"),
  },
  { word: "break", name: "leave the loop", meaning: "Leaves the innermost loop." },
  { word: "continue", name: "next round", meaning: "Starts the next round of the innermost loop." },
  { word: "stop", name: "end", meaning: "Ends the program. The robot waits where it is until its energy is spent." },
  { word: "def", name: "define", meaning: "Defines a function, which may call itself.", template: block("def(${1:name})") },
  { word: "fun", name: "call", meaning: "Calls a function that has been defined.", template: "fun(${1:name});" },
  { word: "debug", name: "a note", meaning: "Does nothing. Nor does a comment, from `//` on.", template: "debug(${1:text});" },
];

/** @param {Command} command @param {NonNullable<LevelReading["value"]>} level */
export function isOfUse({ needs }, { level, kinds }) {
  return !needs || { compass: Boolean(level.compass), rewinds: Boolean(level.rewinds), boxes: kinds.has("box") }[needs];
}

/** What stands for each `{field}` of a tile's text until the designer says otherwise. */
export const USUAL_FIELDS = {
  heading: "R",
  energy: "20",
  signal: "0",
  ticks: "3",
  tick: "5",
  shift: "-3",
  LETTER: "A",
  letter: "a",
  bit: "0",
  signs: "--:++",
};

/** @type {Record<Tile["kind"], {name: string, form: string, meaning: string}>} */
const TILE_WORDS = {
  floor: { name: "floor", form: ".", meaning: "Safe." },
  wall: { name: "wall", form: "#", meaning: "Deadly, and looks closed. So is everything outside the map." },
  start: { name: "start", form: "${heading}:{energy}", meaning: "A robot begins here, facing R, U, L or D, with that much energy." },
  target: { name: "target", form: "@", meaning: "Some robot must stand here, at any tick." },
  lava: { name: "lava", form: "1", meaning: "Deadly, but looks open." },
  hologram: { name: "hologram", form: "2", meaning: "Safe, but looks closed." },
  portal: { name: "portal", form: "{LETTER}", meaning: "Moves the robot to the destination of its letter. Several copy it." },
  destination: { name: "destination", form: "{letter}", meaning: "Where the portal of its letter leads." },
  opening_door: { name: "opening door", form: "[:{signal}", meaning: "Open while its signal is on, and otherwise a wall." },
  closing_door: { name: "closing door", form: "]:{signal}", meaning: "A wall while its signal is on, and otherwise open." },
  button: { name: "button", form: "^:{signal}", meaning: "Turns its signal on while a robot stands here." },
  timed_button: { name: "timed button", form: "~:{signal}:{ticks}", meaning: "Keeps its signal on for that many ticks." },
  on_toggle: { name: "on toggle", form: "+:{signal}", meaning: "Turns its signal on, and leaves it on." },
  off_toggle: { name: "off toggle", form: "-:{signal}", meaning: "Turns off a signal that was left on." },
  switch: { name: "switch", form: "/:{signal}", meaning: "Flips its signal each time a robot walks in." },
  plate: { name: "plate", form: "_:{signal}", meaning: "Turns its signal on under a box, resting or held." },
  box: { name: "box", form: "%", meaning: "Blocks its cell like a wall, and can be carried, through time too." },
  opening_timed_door: { name: "door that opens", form: "(:{tick}", meaning: "A wall before that tick, and open from then on." },
  closing_timed_door: { name: "door that closes", form: "):{tick}", meaning: "Open before that tick, and a wall from then on." },
  time_portal: { name: "time portal", form: "*:{shift}", meaning: "Adds its number to the tick of a robot on it." },
  time_gate: { name: "time gate", form: ">:{tick}", meaning: "Sends a robot on it to that tick." },
  hidden_door: {
    name: "hidden door",
    form: "|:{bit}:{signs}",
    meaning:
      "A hidden bit picks the first pair of signs or the second. In a pair, the first `+` means deadly, and the second, " +
      "that it looks closed.",
  },
};

export const TILES = Object.entries(TILE_WORDS).map(([kind, words]) => ({ kind, ...words }));

/** A tile's text. @param {string} form @param {Record<string, string>} fields */
export const fill = (form, fields = USUAL_FIELDS) => form.replace(/\{(\w+)\}/g, (_, field) => fields[field]);

/** @param {string[]} entry A CodeMirror snippet, in which `${1:20}` is the first field and holds 20, and its meaning. */
const setting = ([template, meaning]) => ({ word: template.split(/[ \n]/)[0], template, meaning });

/** Each key and table of a level's text. */
export const SETTINGS = [
  ['map = """\n${}\n"""', "One row a line, with spaces between the cells."],
  ['title = "${}"', "The level's name."],
  ['description = "${}"', "What to tell a player at the start."],
  ['hint = "${}"', "What to tell a player who is stuck."],
  ['author = "${}"', "Who made it."],
  ["rewinds = ${1:1}", "How many times a robot may `rewind`."],
  ["deadline = ${1:20}", "The tick at which robots leave the world."],
  ["compass = true", "Allows `north`, `south`, `east` and `west`. It needs format 2."],
  ["bumps = true", "Walls, closed doors and boxes stop a robot unharmed. It needs format 2."],
  ['initial_look = "closed"', "What `ifOpen` and `ifClosed` test before the first `look`."],
  ['solution = """\n${}\n"""', "The program that runs when there is no other."],
  ["format = ${1:2}", "The version of the file's format."],
  [
    "[[gate]]\nsignal = ${1:2}\nall = [${2:0, 1}]",
    "Turns `signal` on while those in `all` are on and those in `none` are off. With `latch = true` it stays on.",
  ],
  ['[names]\n${1:0} = "${2:vault}"', "What messages call each signal."],
].map(setting);

export const GATE_SETTINGS = [
  ["signal = ${1:2}", "The signal that the gate turns on."],
  ["all = [${1:0, 1}]", "The signals that must all be on."],
  ["none = [${1:3}]", "The signals that must all be off. It needs format 2."],
  ["latch = true", "The signal then stays on."],
].map(setting);
