//! The oracle with one bug planted in it. Like the oracle, it shares no logic with the crate.

use novikov::testing::{Life, Move, Run};
use novikov::{Action, Cell, Gate, Level, LevelBuilder, Program, Sight, Statement, Tick, Tile};

use crate::common::oracle::{self, Body, Ending, Event, Fact, Guesses, Step, Tampering, Timeline, Turn, World};

/// A bug, by the place at which it is planted.
#[derive(Clone, Copy)]
pub enum Bug {
    /// The engine reads each tile as another.
    Tile(fn(Tile) -> Tile),
    Gates(fn(&mut Vec<Gate>)),
    Settings(fn(&Level) -> LevelBuilder),
    Statement(fn(Statement) -> Statement),
    /// It changes what comes of an action that the rules have worked out.
    Action(fn(&mut Scene) -> Result<(), Fact>),
    Events(fn(&Level, &mut Vec<(Tick, Event)>)),
    Timelines(fn(&Level, &Program, &mut Vec<Timeline>)),
}

/// One action, as the rules have it.
pub struct Scene<'s, 'p> {
    pub level: &'s Level,
    guesses: &'s Guesses,
    pub before: Body<'p>,
    /// The step, or the first copy's.
    pub step: Step,
    /// The tile that it stands on.
    pub tile: Tile,
    pub turn: Turn<'p>,
}

impl<'p> Scene<'_, 'p> {
    pub fn world(&self) -> World<'_> {
        World::new(self.level, self.guesses)
    }

    /// The signal of the trigger that it stands on.
    pub fn tile_signal(&self) -> Option<u32> {
        match self.tile {
            Tile::Button { signal } | Tile::TimedButton { signal, .. } | Tile::Plate { signal } => Some(signal),
            _ => None,
        }
    }

    pub fn is(&self, action: Action) -> bool {
        self.step.action == action
    }

    pub fn walks(&self) -> bool {
        self.step.bumped || self.enters()
    }

    pub fn enters(&self) -> bool {
        self.step.cell != self.before.cell
    }

    pub fn ahead(&self) -> Cell {
        oracle::ahead(self.step.cell, self.step.heading)
    }

    pub fn ending(&self) -> Option<Ending> {
        self.turn.results[0].2
    }

    pub fn crashes(&self) -> bool {
        self.ending() == Some(Ending::Crashed)
    }

    pub fn rewinds(&self) -> bool {
        self.turn.results[0].0.rewinds < self.before.rewinds
    }

    pub fn goes_back(&self) -> bool {
        self.step.landing.is_some_and(|(_, tick)| tick < self.step.tick)
    }

    pub fn reaches(&self) -> bool {
        self.turn.events.iter().any(|(_, event)| matches!(event, Event::Reach(_)))
    }

    /// Changes the robot and its copies afterwards, if `when` holds.
    pub fn after(&mut self, when: bool, change: impl Fn(&mut Body<'p>, &Body<'p>)) -> Result<(), Fact> {
        self.turn.results.iter_mut().filter(|_| when).for_each(|(body, ..)| change(body, &self.before));
        Ok(())
    }

    /// Changes the copies alone.
    pub fn copies(&mut self, change: impl Fn(&mut Body<'p>, &Level)) -> Result<(), Fact> {
        self.turn.results.iter_mut().skip(1).for_each(|(body, ..)| change(body, self.level));
        Ok(())
    }

    pub fn cause(&mut self, when: bool, tick: Tick, event: Option<Event>) -> Result<(), Fact> {
        self.turn.events.extend(event.filter(|_| when).map(|event| (tick, event)));
        Ok(())
    }

    pub fn forget(&mut self, when: bool, which: fn(&Event) -> bool) -> Result<(), Fact> {
        self.turn.events.retain(|(_, event)| !(when && which(event)));
        Ok(())
    }

    /// Ends the robot where it stands, before it causes anything.
    pub fn end(&mut self, when: bool, ending: Ending) -> Result<(), Fact> {
        if when {
            let step = Step { landing: None, saw: None, ..self.step.clone() };
            self.turn = Turn { events: Vec::new(), results: vec![(self.before.clone(), Some(step), Some(ending))] };
        }
        Ok(())
    }

    /// Takes the action again in another level, if `when` holds.
    pub fn redo(&mut self, when: bool, level: impl FnOnce(&Level) -> LevelBuilder) -> Result<(), Fact> {
        if let Some(Ok(level)) = when.then(|| level(self.level).build()) {
            self.turn = self.before.clone().act(&level, self.guesses)?;
        }
        Ok(())
    }

    /// Takes the action again as if `cell` were `tile`.
    pub fn redo_with(&mut self, when: bool, cell: Cell, tile: Tile) -> Result<(), Fact> {
        self.redo(when, |level| rebuilt(level, |at, old| if at == cell { tile } else { old }, level.gates()))
    }

    /// Makes a look see what `sense` gives for the cell ahead of the robot and its tick, where it gives anything.
    pub fn see(&mut self, sense: impl Fn(&World, Cell, Tick) -> Result<Option<bool>, Fact>) -> Result<(), Fact> {
        let world = World::new(self.level, self.guesses);
        for (body, step, _) in &mut self.turn.results {
            if let Some(Step { saw: Some(saw), .. }) = step
                && let Some(closed) = sense(&world, oracle::ahead(body.cell, body.heading), body.tick)?
            {
                *saw = if closed { Sight::Closed } else { Sight::Open };
                body.latest_look = *saw;
            }
        }
        Ok(())
    }

    /// Sets whether the robot holds a box afterwards.
    pub fn hold(&mut self, when: bool, holding: bool) -> Result<(), Fact> {
        let steps = self.turn.results.iter_mut().filter_map(|(_, step, _)| step.as_mut());
        steps.filter(|_| when).for_each(|step| step.holding = holding);
        self.after(when, |body, _| body.holding = holding)
    }
}

pub fn looks_closed(world: &World, cell: Cell, tick: Tick) -> Result<bool, Fact> {
    world.blocks(cell, tick, |face| face.looks == Sight::Closed)
}

pub fn is_deadly(world: &World, cell: Cell, tick: Tick) -> Result<bool, Fact> {
    world.blocks(cell, tick, |face| face.deadly)
}

pub fn rebuilt(level: &Level, tile: impl Fn(Cell, Tile) -> Tile, gates: &[Gate]) -> LevelBuilder {
    let tiles: Vec<_> = oracle::cells(level).map(|(cell, old)| tile(cell, old)).collect();
    let builder = Level::builder(tiles.chunks(level.width()).map(<[Tile]>::to_vec)).rewinds(level.rewinds());
    let builder = builder.compass(level.compass()).bumps(level.bumps()).initial_look(level.initial_look());
    let builder = level.deadline().into_iter().fold(builder, LevelBuilder::deadline);
    gates.iter().cloned().fold(builder, LevelBuilder::gate)
}

fn rewritten(statements: Vec<Statement>, change: fn(Statement) -> Statement) -> Vec<Statement> {
    let rewrite = |mut statement| {
        if let Statement::Repeat(_, body)
        | Statement::Forever(body)
        | Statement::If(_, body)
        | Statement::Define(_, body) = &mut statement
        {
            *body = rewritten(std::mem::take(body), change);
        }
        change(statement)
    };
    statements.into_iter().map(rewrite).collect()
}

impl Tampering for Bug {
    fn act<'p>(&self, body: Body<'p>, level: &Level, guesses: &Guesses) -> Result<Turn<'p>, Fact> {
        let Bug::Action(tamper) = self else { return body.act(level, guesses) };
        let turn = body.clone().act(level, guesses)?;
        let Some(step) = turn.results[0].1.clone() else { return Ok(turn) };
        let mut scene = Scene { level, guesses, before: body, tile: level.tile(step.cell), step, turn };
        tamper(&mut scene).map(|()| scene.turn)
    }

    fn edit(&self, level: &Level, events: &mut Vec<(Tick, Event)>) {
        if let Bug::Events(edit) = self {
            edit(level, events);
        }
    }
}

impl Bug {
    /// The timelines that the faulty engine finds, or `None` if it can't run the case.
    pub fn timelines(self, level: &Level, program: &Program) -> Option<Vec<Timeline>> {
        let (mut level, mut program, mut gates) = (level.clone(), program.clone(), level.gates().to_vec());
        match self {
            Bug::Tile(misread) => level = rebuilt(&level, |_, tile| misread(tile), &gates).build().ok()?,
            Bug::Gates(misread) => {
                misread(&mut gates);
                level = rebuilt(&level, |_, tile| tile, &gates).build().ok()?;
            }
            Bug::Settings(misread) => level = misread(&level).build().ok()?,
            Bug::Statement(misread) => {
                program = Program::from_statements(&rewritten(program.statements(), misread)).ok()?
            }
            Bug::Action(_) | Bug::Events(_) | Bug::Timelines(_) => {}
        }
        let mut timelines = oracle::timelines_with(&level, &program, &self)?;
        if let Bug::Timelines(edit) = self {
            edit(&level, &program, &mut timelines);
        }
        Some(timelines)
    }
}

/// The robots' steps alone: not how they end, nor who wins.
pub fn steps_of(timelines: &[Timeline]) -> Vec<Run> {
    let step = |step: &Step| {
        let mut taken = Move::new(step.tick, step.cell);
        (taken.action, taken.heading) = (Some(step.action), Some(step.heading));
        (taken.holding, taken.saw) = (Some(step.holding), step.saw);
        taken
    };
    let life = |robot: &oracle::Robot| {
        let mut life = Life::new(robot.steps.iter().map(step));
        // A bug may mark a copy by adding 100 to its start.
        life.start = Some(robot.start % 100);
        life
    };
    timelines.iter().map(|timeline| Run::new(None, timeline.robots.iter().map(life))).collect()
}
