// What the three modes work on.

/** @import { Draft, Example } from "./drafts.js" */
/** @import { Editor } from "./editor.js" */
/** @import { LevelReading } from "./reading.js" */
/** @import { Solver } from "./solver.js" */

/**
 * @typedef {object} Desk
 * @property {Draft} draft
 * @property {LevelReading} reading The draft's level.
 * @property {string | undefined} solution The level's own.
 * @property {Example | undefined} example The example that the level is, unless it has been changed.
 * @property {{level: Editor, program: Editor}} editors
 * @property {() => Solver} newSolver
 * @property {(changes: Partial<Draft>) => void} keep Stores what the user has changed.
 * @property {() => void} markWon
 * @property {(program: string) => void} useProgram Goes to the program, and puts this one in its place.
 * @property {(mode: string) => void} turnTo
 * @property {(() => void) | undefined} goToNext
 */

/**
 * @typedef {object} Mode
 * @property {() => void} show Called as it comes into sight, and then whenever a text changes.
 * @property {() => void} hide Called as it goes out of sight, and before another draft opens.
 * @property {() => void} undo
 * @property {() => void} [redo]
 */

export {};
