// The data that the Rust side writes. A moment is an index into a run's `ticks`, and a time is a moment with a fraction.

/**
 * @typedef {{x: number, y: number}} Cell
 * @typedef {{start: number, end: number, line: number}} Span Its offsets count bytes of UTF-8.
 * @typedef {[moment: number, sprite: string][]} Track
 *
 * @typedef {object} Data
 * @property {string} title
 * @property {"win" | "lose" | "paradox"} verdict
 * @property {string} reason
 * @property {string} explanation
 * @property {Board} board
 * @property {string} markup The map and its sprites as SVG. It holds no text from any file.
 * @property {Listing} listing
 * @property {Span[]} needed
 * @property {Run[]} runs
 * @property {number} opening The run to show first.
 * @property {string[]} notes What is not shown.
 *
 * @typedef {object} Chart A level with no run on it.
 * @property {Board} board
 * @property {string} markup
 * @property {string[]} self_colours
 * @property {{from: Cell[], to: Cell[], colour: string, text: string}[]} connections
 *
 * @typedef {object} Board
 * @property {number} width
 * @property {number} height
 * @property {Fixture[]} fixtures
 * @property {KeyEntry[]} key
 *
 * @typedef {{name: string, sprite: string, colour: string}} KeyEntry
 * @typedef {{cell: Cell, name: string, colour: string, track: number | null, timer: string | null}} Fixture
 * @typedef {{lines: [offset: number, text: string][], left_out: number}} Listing
 *
 * @typedef {object} Run
 * @property {string} label
 * @property {"won" | "lost" | "impossible"} outcome
 * @property {string} story
 * @property {string[]} ticks
 * @property {Leg[]} legs
 * @property {Track[]} tracks
 * @property {[Cell, Track][]} boxes
 * @property {number} robots_left_out
 * @property {Graph} graph
 * @property {Contradiction | null} contradiction
 * @property {{at: number, leg: number, cell: Cell} | null} failure A missed target is at the end of a robot's life.
 * @property {(Deed & {cell: Cell})[]} differences What tells it from the other timelines.
 * @property {Listing | null} listing The run's program, if it is not the page's.
 * @property {Debt[] | null} debts For a recording as it was lived, in place of the graph.
 *
 * @typedef {{cell: Cell, read: Deed, spoiled: Deed | null}} Debt
 * @typedef {{text: string, at: number, leg: number | null}} Deed
 *
 * @typedef {object} Leg A stretch of one robot's life in which its tick only rises.
 * @property {number} robot
 * @property {number} self
 * @property {string} name
 * @property {string} badge
 * @property {string} colour
 * @property {KeyFrame[]} frames
 * @property {"jump" | "cut" | "harm" | "end"} exit
 * @property {string} exit_text
 * @property {Span | null} fault
 * @property {number | null} ghost_from
 * @property {string} trail
 * @property {[number, number]} end
 *
 * @typedef {object} KeyFrame A robot at one tick.
 * @property {number} at
 * @property {Cell} cell
 * @property {Cell} [via]
 * @property {"right" | "up" | "left" | "down"} heading
 * @property {number} energy
 * @property {boolean} [holding]
 * @property {"open" | "closed"} [saw]
 * @property {Span} [span]
 * @property {string} deed
 *
 * @typedef {object} Contradiction
 * @property {string} text
 * @property {number} at The moment of the fact that fails.
 * @property {Cell | null} cell
 * @property {number} leg The leg in which it becomes plain.
 * @property {number} plain_at The moment at which it does.
 *
 * @typedef {{lanes: {name: string, colour: string | null}[], nodes: GraphNode[], edges: Edge[], left_out: number, failure: number | null}} Graph
 * @typedef {{from: number, to: number, kind: string, looped: boolean}} Edge
 *
 * @typedef {object} GraphNode
 * @property {string} text
 * @property {"deed" | "fact" | "absence" | "success" | "failure"} tone
 * @property {boolean} looped
 * @property {number} lane
 * @property {number | null} at
 * @property {number | null} leg
 * @property {Cell | null} cell
 * @property {Span | null} span
 *
 * @typedef {object} Now What the page shows.
 * @property {number} time
 * @property {Leg | null} leg The self whose own time is followed.
 * @property {{to: Leg | null, share: number} | null} leap How far that self is through a jump from the end of its leg.
 * @property {boolean} contradicted
 *
 * @typedef {{element: HTMLElement, show: (now: Now) => void, dispose?: () => void}} Panel
 */

export {};
