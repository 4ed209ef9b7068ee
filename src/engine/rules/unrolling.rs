//! A user's rules on the engine's unroller. Nothing is known of their facts, so every read forks.
//!
//! An actor's round is the number of acts that led to it.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::definitions::{Definitions, FactId, Theory};
use super::rules::{ActOf, Rules, impure_act};
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::engine::unroll::{Dynamics, Graph, Knowledge, Lookup, NodeId, Pending, Script, Unroller, Way};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ActorId(u32);

/// A place in [`UnrolledRules::events`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct EventId(pub u32);

pub(super) struct UnrolledRules<R: Rules> {
    pub graph: Graph<FactId, EventId>,
    pub actors: IndexSet<R::Actor, FxBuildHasher>,
    pub events: IndexSet<R::Event, FxBuildHasher>,
}

/// Every run of the theory's rules. The facts that they read are added to it.
pub(super) fn unroll<R: Rules>(theory: &mut Theory<R>, meter: &Meter) -> Result<UnrolledRules<R>, Error> {
    let starts = theory.starts.clone();
    let (actors, events, script) = Default::default();
    let (mut cast, mut unroller) = (Cast { theory, meter, actors, events, script, round: 0 }, Unroller::new(Ignorance));
    starts
        .into_iter()
        .try_for_each(|actor| cast.schedule(actor, Way { node: NodeId::ROOT, memory: () }, &mut unroller))?;
    unroller.drain(&mut cast, meter)?;
    meter.hold(unroller.graph.bytes())?;
    Ok(UnrolledRules { graph: unroller.graph, actors: cast.actors, events: cast.events })
}

struct Ignorance;

impl Knowledge for Ignorance {
    type Fact = FactId;
    type Event = EventId;
    type Memory = ();

    fn look_up(&self, fact: FactId, (): ()) -> Lookup<FactId> {
        Lookup::Open(fact)
    }

    fn either(&mut self, (): (), _: impl Iterator<Item = ()>) {}
}

struct Cast<'c, R: Rules> {
    theory: &'c mut Theory<R>,
    meter: &'c Meter,
    actors: IndexSet<R::Actor, FxBuildHasher>,
    events: IndexSet<R::Event, FxBuildHasher>,
    script: Script<Way<()>>,
    /// The round that the actors which go on now will join.
    round: usize,
}

impl<R: Rules> Dynamics<ActorId, Ignorance> for Cast<'_, R> {
    type Error = Error;

    fn prepare(
        &mut self,
        _: &mut Vec<Pending<ActorId, ()>>,
        _: &mut Unroller<ActorId, Ignorance>,
    ) -> Result<(), Error> {
        self.round += 1;
        // A run of more acts than there are actors has one of them twice, and can go round again.
        if self.round > self.actors.len() { Err(Stop::Endless.into()) } else { Ok(()) }
    }

    fn expand(
        &mut self,
        pending: &Pending<ActorId, ()>,
        unroller: &mut Unroller<ActorId, Ignorance>,
    ) -> Result<(), Error> {
        let actor = self.actors[pending.actor.0 as usize].clone();
        let (mut next, mut earlier_reads) = (Some(pending.way), Vec::new());
        while let Some(way) = next {
            let (act, way) = self.run(&actor, way, &earlier_reads, unroller)?;
            for event in act.events {
                let event = EventId(number_of(event, &mut self.events, self.meter)?);
                unroller.graph.events.push((event, way.node));
            }
            act.next.into_iter().try_for_each(|actor| self.schedule(actor, way, unroller))?;
            // One act can fork many times.
            self.meter.afford(unroller.bytes(self))?;
            (next, earlier_reads) = (self.script.next_run(), act.reads);
        }
        Ok(())
    }

    fn bytes(&self, _: &Ignorance) -> usize {
        0
    }
}

impl<R: Rules> Cast<'_, R> {
    /// The script's next run of an act, and the way that it ends on. It is run twice, to see that it is pure.
    fn run(
        &mut self,
        actor: &R::Actor,
        way: Way<()>,
        earlier_reads: &[(R::Fact, bool)],
        unroller: &mut Unroller<ActorId, Ignorance>,
    ) -> Result<(ActOf<R>, Way<()>), Error> {
        let (Theory { rules, definitions, .. }, meter) = (&mut *self.theory, self.meter);
        let impure = || impure_act(actor);
        // There is no telling how long a user's code takes.
        meter.poll()?;
        let mut probe = unroller.probe(&mut self.script, way);
        let mut earlier = earlier_reads.iter().map(|(fact, _)| fact);
        let mut read = |fact: &R::Fact| {
            if probe.is_retracing() && earlier.next() != Some(fact) {
                return Err(impure());
            }
            meter.work(4)?;
            definitions.add(rules, fact, &Definitions::default(), meter)?;
            Ok(probe.read(definitions.id(fact).ok_or_else(impure)?))
        };
        let mut failure = None;
        let act = ActOf::perform(&*rules, actor, |fact| match failure {
            None => read(fact).map_err(|error| failure = Some(error)).ok(),
            Some(_) => None,
        });
        failure.map_or(Ok(()), Err)?;
        let mut answers = act.reads.iter().map(|&(_, value)| value);
        let mut asked_more = false;
        let again = ActOf::perform(&*rules, actor, |_| {
            answers.next().or_else(|| {
                asked_more = true;
                None
            })
        });
        if probe.is_retracing() || asked_more || again != act {
            return Err(impure());
        }
        Ok((act, probe.way))
    }

    fn schedule(
        &mut self,
        actor: R::Actor,
        way: Way<()>,
        unroller: &mut Unroller<ActorId, Ignorance>,
    ) -> Result<(), Stop> {
        let actor = ActorId(number_of(actor, &mut self.actors, self.meter)?);
        unroller.agenda.push(self.round as i64, Pending { actor, way });
        Ok(())
    }
}

fn number_of<T: Eq + std::hash::Hash>(
    value: T,
    known: &mut IndexSet<T, FxBuildHasher>,
    meter: &Meter,
) -> Result<u32, Stop> {
    let (index, is_new) = known.insert_full(value);
    meter.work(2)?;
    meter.hold_items::<(T, [usize; 2])>(usize::from(is_new))?;
    Ok(index as u32)
}
