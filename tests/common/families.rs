//! Cases of any size with known answers, as the text of a level and of a program.

#![allow(dead_code, reason = "each test or benchmark uses only some")]

use novikov::{Level, Program};

pub struct Case {
    pub level: String,
    pub program: String,
}

impl Case {
    pub fn parse(&self) -> (Level, Program) {
        (Level::parse(&self.level).unwrap(), Program::parse(&self.program).unwrap())
    }
}

const OPEN_IF_0: &str = "--:++";
const OPEN_IF_1: &str = "++:--";

/// A column of a corridor: the cell above the path, the path, and the cell below.
type Column = [String; 3];

fn column(cells: [&str; 3]) -> Column {
    cells.map(String::from)
}

fn corridor(columns: impl IntoIterator<Item = Column>, energy: usize, goal: &str) -> [Vec<String>; 3] {
    let start = [column(["0"; 3]), column(["0", &format!("$R:{energy}"), "0"])];
    let all: Vec<Column> = start.into_iter().chain(columns).chain([column(["0", goal, "0"])]).collect();
    [0, 1, 2].map(|row| all.iter().map(|column| column[row].clone()).collect())
}

fn case(rows: &[Vec<String>], program: String) -> Case {
    Case { level: rows.iter().map(|row| row.join(",") + "\n").collect(), program }
}

/// SplitMix64, so that the cases are the same everywhere.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
    }

    fn shuffled(&mut self, n: usize) -> Vec<usize> {
        let mut order: Vec<_> = (0..n).collect();
        (1..n).rev().for_each(|at| order.swap(at, self.below(at + 1)));
        order
    }
}

/// A plain corridor of `n` cells: a win in one timeline.
pub fn plain(n: usize) -> Case {
    case(&corridor((0..n).map(|_| column(["0", "", "0"])), n + 1, "@"), format!("repeat({}){{fd;}}", n + 1))
}

/// `n` hidden doors, each with a longer detour: a win in 2^n timelines.
pub fn forks(n: usize) -> Case {
    let stage = |bit| {
        let doors = [format!("|:{bit}:{OPEN_IF_1}"), format!("|:{bit}:{OPEN_IF_0}"), "0".into()];
        [column(["", "", "0"]), doors, column(["", "", "0"])]
    };
    let program = format!("repeat({n}){{fd;look;ifOpen{{fd;fd;}}ifClosed{{lt;fd;rt;fd;fd;rt;fd;lt;}}}}fd;");
    case(&corridor((0..n).flat_map(stage), 10 * n + 1, "@"), program)
}

/// Stage `i` reads door `i` at tick 101, goes back and, if it was open, sets the signal `feeds[i]`.
/// The door of the `inverted` stage closes on its signal.
pub fn wired(feeds: &[usize], inverted: Option<usize>) -> Case {
    let stage = |(number, feed): (usize, &usize)| {
        let door = format!("{}:{number}", if Some(number) == inverted { ']' } else { '[' });
        [["0", ">:100", "0"], [&door, "", "0"], ["0", ">:0", "0"], ["0", "", &format!("+:{feed}")]].map(column)
    };
    let n = feeds.len();
    let program =
        format!("repeat({n}){{fd;fd;lt;look;rt;fd;fd;ifOpen{{rt;fd;rt;rt;fd;rt;}}ifClosed{{repeat(6){{slp;}}}}}}fd;");
    case(&corridor(feeds.iter().enumerate().flat_map(stage), 13 * n + 1, "@"), program)
}

/// `n` doors, each opened only by having been seen open: a win in 2^n timelines.
pub fn loops(n: usize) -> Case {
    wired(&(0..n).collect::<Vec<_>>(), None)
}

fn cycle(n: usize) -> Vec<usize> {
    let order = Dice(1).shuffled(n);
    let mut successors = vec![0; n];
    (0..n).for_each(|at| successors[order[at]] = order[(at + 1) % n]);
    successors
}

/// `n` doors, each deciding another, in one shuffled cycle: a win in 2 timelines.
pub fn ring(n: usize) -> Case {
    wired(&cycle(n), None)
}

/// A ring with one door inverted: a paradox.
pub fn liar(n: usize) -> Case {
    wired(&cycle(n), Some(0))
}

/// A random 3-CNF over `n` hidden bits with 5 clauses a bit: a win if it is unsatisfiable, else a loss.
pub fn clauses(n: usize) -> Case {
    let mut dice = Dice(1);
    let mut columns = Vec::new();
    for _ in 0..5 * n {
        for (place, bit) in dice.shuffled(n).into_iter().take(3).enumerate() {
            let door = format!("|:{bit}:{}", [OPEN_IF_0, OPEN_IF_1][dice.below(2)]);
            columns.push(column([&door, "", if place == 2 { "A" } else { "0" }]));
        }
    }
    let mut rows = corridor(columns, 60 * n + 3, "0").to_vec();
    rows.insert(0, vec!["0".into(); rows[0].len()]);
    (rows[0][0], rows[1][0]) = ("a".into(), "@".into());
    let peek = "fd;lt;look;rt;";
    let body = format!(
        "{peek}ifOpen{{fd;fd;repeat(6){{slp;}}continue;}}{peek}ifOpen{{fd;repeat(3){{slp;}}continue;}}{peek}ifClosed{{rt;fd;fd;stop;}}"
    );
    case(&rows, format!("repeat({}){{{body}}}", 5 * n))
}

/// `n` forks that all hang on hidden bit 0, with a look at a new bit before each: a win in 2^(n+1) timelines.
/// A search that forgets bit 0 takes every mix of short and long ways, and grows as n^2.
pub fn one_bit_maze(n: usize) -> Case {
    let stage = |number: usize| {
        let doors = [format!("|:0:{OPEN_IF_1}"), format!("|:0:{OPEN_IF_0}"), "0".into()];
        [column(["", "", &format!("|:{}:{OPEN_IF_0}", number + 1)]), doors, column(["", "", "0"])]
    };
    let glance = "rt;look;lt;ifOpen{lt;rt;}ifClosed{slp;slp;}";
    let program = format!("repeat({n}){{fd;{glance}look;ifOpen{{fd;fd;}}ifClosed{{lt;fd;rt;fd;fd;rt;fd;lt;}}}}fd;");
    case(&corridor((0..n).flat_map(stage), 15 * n + 1, "@"), program)
}

/// `robots` in corridors of `doors` doors each, with no time travel. Each opens the next one's doors and waits at
/// its own, after a start that is later for each: a win in one timeline.
pub fn crowd(robots: usize, doors: usize) -> Case {
    let lane = |robot: usize| {
        let signal = |robot: usize, door: usize| robot % robots * doors + door;
        let mut cells = vec![format!("$R:{}", 20 * doors + 4 * robots), format!("(:{}", 2 * robot)];
        cells.extend(
            (0..doors)
                .flat_map(|door| [format!("+:{}", signal(robot + 1, door)), format!("[:{}", signal(robot, door))]),
        );
        cells.extend(["@".into(), "0".into()]);
        cells
    };
    case(&(0..robots).map(lane).collect::<Vec<_>>(), "forever{look;ifOpen{fd;}}".into())
}

/// Signal `v` at tick 1 says whether vertex `v` is in a set, and a set with both ends of an edge is a paradox. So the
/// timelines are the independent sets of the graph. The rows are in no order.
fn independent_sets(vertices: usize, edges: impl Iterator<Item = (usize, usize)>) -> Case {
    let (clash, shut, back) = (vertices, vertices + 1, vertices + 2);
    let rows: String = Dice(2).shuffled(vertices).iter().map(|v| format!("[:{v} $L:5 >:-5 +:{v}\n")).collect();
    let gate = |signal, (a, b)| format!("[[gate]]\nsignal = {signal}\nall = [{a}, {b}]\n");
    let gates: String = edges.map(|edge| gate(clash, edge)).chain([gate(shut, (clash, back))]).collect();
    let level = format!("map = '''\n{rows}]:{shut} $L:5 >:-5 +:{back}\n'''\n{gates}");
    Case { level, program: "look; ifOpen { rt; rt; fd; fd; }".into() }
}

/// The independent sets of a path of `n` vertices, of which there are Fibonacci(n + 2).
pub fn path(n: usize) -> Case {
    independent_sets(n, (1..n).map(|v| (v - 1, v)))
}

/// The independent sets of the `n` by `n` grid: 2, 7, 63, 1234, 55447, 5598861, ...
pub fn grid(n: usize) -> Case {
    let across = (1..n * n).filter(|v| v % n > 0).map(|v| (v - 1, v));
    independent_sets(n * n, across.chain((n..n * n).map(|v| (v - n, v))))
}
