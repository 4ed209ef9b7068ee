//! The problems of `studies.py`, stated in Rust in the same plain way.

use novikov::engine::{Definition, Formula, Rules, Scene, StudyOf};
use novikov::{BigUint, Error, Limits};

/// A place, a tick and a direction, as far as a problem has those.
type Site = [i32; 4];
type Act = dyn Fn(Site, &mut Scene<World>);

/// Each start acts once. A fact is the event of the same name, or free if nobody acts.
struct World {
    starts: Vec<Site>,
    act: Box<Act>,
    won: Formula<World>,
}

impl Rules for World {
    type Actor = Site;
    type Fact = Site;
    type Event = Site;

    fn starts(&self) -> Vec<Site> {
        self.starts.clone()
    }

    fn act(&self, &site: &Site, scene: &mut Scene<World>) -> Vec<Site> {
        (self.act)(site, scene);
        Vec::new()
    }

    fn define(&self, &fact: &Site) -> Definition<World> {
        if self.starts.is_empty() { Definition::Free } else { Definition::Is(Formula::event(fact)) }
    }

    fn won(&self) -> Formula<World> {
        self.won.clone()
    }
}

fn sites([width, height, period]: [i32; 3]) -> Vec<Site> {
    (0..width * height * period).map(|at| [at / period / height, at / period % height, at % period, 0]).collect()
}

fn automaton(rule: i32, width: i32, period: i32) -> World {
    let act = move |[x, _, tick, _]: Site, scene: &mut Scene<World>| {
        let case =
            (-1..=1).fold(0, |case, dx| 2 * case + i32::from(scene.read([(x + dx).rem_euclid(width), 0, tick, 0])));
        if rule >> case & 1 == 1 {
            scene.cause([x, 0, (tick + 1) % period, 0]);
        }
    };
    World { starts: sites([width, 1, period]), act: Box::new(act), won: Formula::constant(true) }
}

fn gas(width: i32, height: i32, period: i32) -> World {
    let act = move |[x, y, tick, _]: Site, scene: &mut Scene<World>| {
        let balls = [0, 1, 2, 3].map(|way| scene.read([x, y, tick, way]));
        let collide = matches!(balls, [true, false, true, false] | [false, true, false, true]);
        for (way, (dx, dy)) in (0..).zip([(1, 0), (0, 1), (-1, 0), (0, -1)]) {
            if balls[way as usize] != collide {
                scene.cause([(x + dx).rem_euclid(width), (y + dy).rem_euclid(height), (tick + 1) % period, way]);
            }
        }
    };
    World { starts: sites([width, height, period]), act: Box::new(act), won: Formula::constant(true) }
}

fn still_life(side: i32) -> World {
    const SPILLS: Site = [-1; 4];
    let is_inside = move |[x, y, ..]: Site| (1..=side).contains(&x) && (1..=side).contains(&y);
    let act = move |cell @ [x, y, ..]: Site, scene: &mut Scene<World>| {
        let others = (0..9).map(|at| [x + at / 3 - 1, y + at % 3 - 1, 0, 0]).filter(|&other| other != cell);
        let around = others.filter(|&other| is_inside(other) && scene.read(other)).count();
        if around == 3 || (around == 2 && is_inside(cell) && scene.read(cell)) {
            scene.cause(if is_inside(cell) { cell } else { SPILLS });
        }
    };
    World { starts: sites([side + 2, side + 2, 1]), act: Box::new(act), won: !Formula::event(SPILLS) }
}

fn circuit(won: Formula<World>) -> World {
    World { starts: Vec::new(), act: Box::new(|_, _| {}), won }
}

fn coin(a: i32, b: i32) -> Formula<World> {
    Formula::fact([a, b, 0, 0])
}

fn majority(coins: i32) -> World {
    let mut row: Vec<_> = (0..=coins / 2).map(|count| Formula::constant(count == 0)).collect();
    for tossed in 0..coins {
        (1..row.len())
            .rev()
            .for_each(|count| row[count] = row[count].clone() | (row[count - 1].clone() & coin(tossed, 0)));
    }
    circuit(row.pop().unwrap())
}

fn carry(bits: i32) -> World {
    circuit((0..bits).fold(Formula::constant(false), |carried, bit| {
        (coin(0, bit) & coin(1, bit)) | (carried.clone() & coin(0, bit)) | (carried & coin(1, bit))
    }))
}

fn processes(parties: i32) -> World {
    let agree = |(x, y): (i32, i32)| {
        let differing = (0..parties).filter(move |party| (x ^ y) >> party & 1 == 1);
        Formula::any(differing.map(move |party| coin(party, x & !(1 << party)).iff(coin(party, y & !(1 << party)))))
    };
    circuit(Formula::all((0..1 << parties).flat_map(|x| (x + 1..1 << parties).map(move |y| (x, y))).map(agree)))
}

/// The number of won timelines.
pub fn count(name: &str, sizes: &[i32], limits: &Limits) -> Result<BigUint, Error> {
    let world = match (name, sizes) {
        ("automaton", &[rule, width, period]) => automaton(rule, width, period),
        ("gas", &[width, height, period]) => gas(width, height, period),
        ("still_life", &[side]) => still_life(side),
        ("majority", &[coins]) => majority(coins),
        ("carry", &[bits]) => carry(bits),
        ("processes", &[parties]) => processes(parties),
        _ => panic!("there is no problem {name} {sizes:?}"),
    };
    Ok(StudyOf::new(world, limits)?.count(limits)?.winning)
}
