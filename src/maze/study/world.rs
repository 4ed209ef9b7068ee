//! What the engine needs of the maze to answer queries about it.

use super::consequences::{self, Subject};
use super::evidence::{self, Setting};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter, Stop};
use crate::engine::encode::circuit::{Circuit, Lit};
use crate::engine::inference::export::WireNames;
use crate::engine::study::{self, Objection, Thesis, World, audit};
use crate::engine::unroll::Node;
use crate::maze::check::{Maze, Verdict, scheduler};
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::query::{Compiler, Query};
use crate::maze::reduce::{Strategy, Tracing};
use crate::maze::rules::facts::Fact;
use crate::maze::timeline::Timeline;

/// A level and a program, unrolled and encoded once for any number of questions. Clones share that work, also
/// between threads.
///
/// ```
/// use novikov::{Level, Limits, Program, Query, Study};
///
/// let (level, program) = (Level::parse("$R:9,[:0,>:-5,+:0,@")?, Program::parse("repeat(4) { fd; }")?);
/// let limits = Limits::default();
/// let study = Study::new(&level, &program, &limits)?;
///
/// assert_eq!(study.count(&limits)?.timelines, 2u8.into());
/// assert!(study.always(&"win -> signal(0, 1)".parse()?, &limits)?.holds);
/// assert_eq!(study.given(&Query::crash()).count(&limits)?.winning, 0u8.into());
/// # Ok::<(), novikov::Error>(())
/// ```
pub type Study = study::Study<Maze>;

impl Study {
    /// Unrolls and encodes.
    pub fn new(level: &Level, program: &Program, limits: &Limits) -> Result<Study, Error> {
        Study::within(level, program, &Meter::start(limits))
    }

    pub(crate) fn within(level: &Level, program: &Program, meter: &Meter) -> Result<Study, Error> {
        scheduler::encode(level, program, (Strategy::TUNED, Tracing::Visits), meter).map(Study::of)
    }
}

#[allow(private_interfaces, reason = "as in the trait")]
impl World for Maze {
    type Query = Query;
    type Coin = u32;
    type Subject = Subject;
    type Setting = Setting;

    fn compile(&self, queries: &[Query], circuit: &mut Circuit, meter: &Meter) -> Result<Vec<Lit>, Error> {
        Compiler::new(self, circuit, meter).compile_all(queries)
    }

    fn compile_cases(&self, query: &Query, circuit: &mut Circuit, meter: &Meter) -> Result<Vec<(i64, Lit)>, Error> {
        Compiler::new(self, circuit, meter).compile_by_tick(query)
    }

    fn warnings(&self, queries: &[Query], _: &Meter) -> Result<Vec<Diagnostic>, Error> {
        Ok(Query::warnings_of_all(queries, &self.level, &self.program))
    }

    fn quote(query: &Query) -> String {
        query.to_string()
    }

    fn free_fact(&self, bit: u32) -> Result<Fact, Diagnostic> {
        let is_there = self.level.index().bits.contains_key(&bit);
        is_there
            .then_some(Fact::Bit { bit })
            .ok_or_else(|| Diagnostic::error(format!("the level has no hidden bit {bit}")))
    }

    fn subjects(&self) -> Vec<(Subject, Query)> {
        consequences::subjects(&self.level, &self.program)
            .into_iter()
            .map(|subject| (subject, subject.query()))
            .collect()
    }

    fn name_wires(&self, admitted: Lit, names: &mut WireNames) -> Result<(), Stop> {
        let Maze { encoding, wires, runs, .. } = self;
        encoding.unknowns.iter().try_for_each(|unknown| names.add(unknown.input, atom(unknown.fact)))?;
        for (lit, name) in [(encoding.won, "win"), (wires.crashed, "crash"), (admitted, "the conditions hold")] {
            names.add(lit, name.into())?;
        }
        wires.targets.iter().try_for_each(|&(cell, hit)| names.add(hit, format!("visits{cell}")))?;
        for &(index, lit) in &wires.outcomes {
            names.add(lit, format!("actions[{index}] turns out as logged"))?;
        }
        for (id, node) in runs.graph.nodes() {
            let how = match node {
                Node::Root => continue,
                Node::Read { parent, fact, value } => {
                    format!("way {} reads {} as {value}", parent.index(), atom(*fact))
                }
                Node::Join(ways) => format!("ways {:?} meet", ways.iter().map(|way| way.index()).collect::<Vec<_>>()),
            };
            names.add(encoding.reaches(id), format!("a robot takes way {}, where {how}", id.index()))?;
        }
        for unknown in &encoding.unknowns {
            names.add(unknown.is_read, format!("a robot reads {}", atom(unknown.fact)))?;
            unknown
                .definition
                .iter()
                .try_for_each(|&due| names.add(due, format!("the events cause {}", atom(unknown.fact))))?;
        }
        Ok(())
    }

    fn setting(&self) -> Setting {
        Setting { program: self.program.clone(), level: self.level.clone().without_solution() }
    }

    fn label(&self, verdict: Verdict, conditions: &[String], claim: Option<&str>) -> Result<String, Error> {
        evidence::comment_lines(verdict, Thesis::new(conditions, claim, self.setting()))
    }
}

/// Facts are named as the query language writes them.
fn atom(fact: Fact) -> String {
    match fact {
        Fact::Signal { signal, tick } => format!("signal({signal}, {tick})"),
        Fact::Bit { bit } => format!("bit({bit}) = 1"),
        Fact::Box { cell, tick } => format!("box({}, {}, {tick})", cell.x, cell.y),
        Fact::Clash { cell, tick } => format!("clash({}, {}, {tick})", cell.x, cell.y),
    }
}

impl evidence::Proof {
    /// What is wrong with it as evidence about `level` and `program`, if anything is.
    ///
    /// It replays the witness and tests the thesis on it, writes the formula again and compares, and solves it again.
    /// It doesn't read the DRAT, which is for a checker that shares nothing with this library.
    ///
    /// ```
    /// use novikov::{Level, Limits, Objection, Program, Study};
    ///
    /// let (level, program, limits) = (Level::parse("$R:2,|:0:--:++,@")?, Program::parse("fd; fd;")?, Limits::default());
    /// let proof = Study::new(&level, &program, &limits)?.proof_of(&"win <-> bit(0) = 0".parse()?, &limits)?;
    /// assert_eq!(proof.objection(&level, &program, &limits)?, None);
    /// assert_eq!(proof.objection(&level, &Program::parse("fd;")?, &limits)?, Some(Objection::OtherProgram));
    /// # Ok::<(), novikov::Error>(())
    /// ```
    pub fn objection(&self, level: &Level, program: &Program, limits: &Limits) -> Result<Option<Objection>, Error> {
        let meter = &Meter::start(limits);
        let Some(thesis) = &self.thesis else { return Ok(Some(Objection::NoThesis)) };
        if !thesis.setting.level.plays_like(level) {
            return Ok(Some(Objection::OtherLevel));
        }
        if thesis.setting.program != *program {
            return Ok(Some(Objection::OtherProgram));
        }
        let conditions = thesis.conditions.iter().map(|text| text.parse()).collect::<Result<Vec<Query>, _>>()?;
        let claim = thesis.claim.as_deref().map_or(Ok(Query::win()), Query::parse)?;
        let test = |witness: &Timeline| {
            let witness = Timeline::replayed(level, program, witness.history(), Some(witness.robots()), meter)?;
            let values = witness.values_within(&[std::slice::from_ref(&claim), &conditions].concat(), meter)?;
            Ok([!values[1..].contains(&false), values[0]])
        };
        let study =
            || Ok(conditions.iter().fold(Study::within(level, program, meter)?, |study, query| study.given(query)));
        audit(self, Some(&claim), test, study, meter)
    }
}
