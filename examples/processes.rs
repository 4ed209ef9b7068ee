//! How many ways can parties be wired through a time loop, so that nothing they do makes a paradox?
//!
//! Each party gets one bit and gives one back, by any of the four functions of a bit. A *process* is a table that
//! gives every party's input from all the outputs, with no regard for who comes first. It is *logically consistent*
//! if, whatever functions the parties choose, exactly one set of inputs agrees with it. Baumeler and Wolf studied these
//! in "The space of logically consistent classical processes without causal order" (2016). There are 2, 12 and 744
//! for one, two and three parties.
//!
//! Here the table is free, and all choices of functions are tried side by side on it. So a timeline is a table that
//! has a fixed point for every choice. Any table has one fixed point on average over the choices, so if no choice has
//! none, each has exactly one, and the timelines are the consistent processes.

use novikov::engine::{Definition, Formula, Rules, Scene, StudyOf};
use novikov::{BigUint, Error, Limits};

struct Processes {
    parties: u32,
}

/// One party in one trial. The trial's number has two bits for each party: its output for a 0, and for a 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Party {
    trial: u32,
    number: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Fact {
    /// The party gets a 1.
    Input(Party),
    /// The table gives party `number` a 1 when the outputs are the bits of `outputs`.
    Table { number: u32, outputs: u32 },
}

/// The party gives a 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Output(Party);

impl Rules for Processes {
    type Actor = Party;
    type Fact = Fact;
    type Event = Output;

    fn starts(&self) -> Vec<Party> {
        let trials = 0..4_u32.pow(self.parties);
        trials.flat_map(|trial| (0..self.parties).map(move |number| Party { trial, number })).collect()
    }

    fn act(&self, &party: &Party, scene: &mut Scene<Self>) -> Vec<Party> {
        let input = scene.read(Fact::Input(party));
        if party.trial >> (2 * party.number + u32::from(input)) & 1 == 1 {
            scene.cause(Output(party));
        }
        vec![]
    }

    fn define(&self, fact: &Fact) -> Definition<Self> {
        let &Fact::Input(Party { trial, number }) = fact else { return Definition::Free };
        let row = |outputs: u32| {
            let gives_its_bit = |number: u32| {
                let gives_1 = Formula::event(Output(Party { trial, number }));
                if outputs >> number & 1 == 1 { gives_1 } else { !gives_1 }
            };
            Formula::all((0..self.parties).map(gives_its_bit)) & Formula::fact(Fact::Table { number, outputs })
        };
        Definition::Is(Formula::any((0..1 << self.parties).map(row)))
    }

    fn won(&self) -> Formula<Self> {
        Formula::constant(true)
    }
}

fn consistent_processes(parties: u32) -> Result<BigUint, Error> {
    let limits = Limits::default();
    Ok(StudyOf::new(Processes { parties }, &limits)?.count(&limits)?.timelines)
}

fn main() -> Result<(), Error> {
    for parties in 1..=3 {
        println!("processes for {parties}: {}", consistent_processes(parties)?);
    }
    Ok(())
}

#[test]
fn there_are_2_12_and_744() {
    assert_eq!([1, 2, 3].map(|parties| consistent_processes(parties).unwrap()), [2_u32, 12, 744].map(BigUint::from));
}

/// No party may signal to itself: that is the grandfather paradox, or its twin with two timelines.
#[test]
fn no_input_depends_on_the_same_party_s_output() {
    let (limits, entry) = (Limits::default(), |outputs| Formula::fact(Fact::Table { number: 0, outputs }));
    let study = StudyOf::new(Processes { parties: 3 }, &limits).unwrap();
    assert!(study.always(&!(entry(0b110) ^ entry(0b111)), &limits).unwrap().holds);
    assert!(study.sometimes(&(entry(0b100) ^ entry(0b110)), &limits).unwrap().holds);
}
