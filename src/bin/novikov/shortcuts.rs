//! `novikov shortcuts`

use novikov::solve::{self, CheaperWin, Need, Options, Outcome, OwnSolution, Shortcuts as Audit};
use novikov::{Cell, Limits, Stop, Verdict};
use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::{Answer, Failure};
use crate::folder;
use crate::inputs::Inputs;
use crate::output::Output;
use crate::session::{SEARCH_TIME, Session};

/// The text names no more stretches of unused floor than this. The JSON has all of it.
const MOST_NAMED: usize = 12;

#[derive(clap::Args)]
#[command(after_help = "LEVEL may be a folder. The searches share the time-out, and so do a folder's levels. \
    Without --timeout, each level gets 60 seconds.")]
pub struct Shortcuts {
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum ShortcutsJson<'a> {
    Audited {
        /// Its path within the folder, if a folder was given.
        #[serde(skip_serializing_if = "Option::is_none")]
        level: Option<&'a str>,
        #[serde(flatten)]
        audit: &'a Audit,
    },
    /// A level of a folder that can't be read, or for which no win was found before a limit.
    Failed { level: &'a str, error: String },
}

impl Shortcuts {
    pub fn run(self, session: &Session) -> Answer {
        if self.inputs.level.path.is_dir() {
            return self.run_on_folder(session);
        }
        let audited = audit(&self.inputs, &session.limits_of_search(), session)?;
        print(None, &audited, session)?;
        answer(&[audited.0])
    }

    /// One level at a time, so that each has all the memory, and is printed as soon as it is done.
    fn run_on_folder(mut self, session: &Session) -> Answer {
        let levels = folder::levels_under(&self.inputs.level.path)?;
        let (mut audits, mut gravest) = (Vec::new(), None::<Failure>);
        for (left, (name, path)) in (1..=levels.len() as u32).rev().zip(levels) {
            let time = session.time_left().map_or(SEARCH_TIME, |time| time / left);
            let audited = path.and_then(|path| {
                self.inputs.level.path = path;
                audit(&self.inputs, &session.limits_of_open_search().with_timeout(time), session)
            });
            if !session.json() {
                Output::new().line(&name)?;
            }
            match &audited {
                Ok(audit) => print(Some(&name), audit, session)?,
                Err(failure) if session.json() => {
                    Output::new().json(&ShortcutsJson::Failed { level: &name, error: failure.message() })?
                }
                Err(failure) => Output::new().line(row("none", &failure.message()))?,
            }
            if !session.json() && left > 1 {
                Output::new().line("")?;
            }
            match audited {
                Ok((audit, _)) => audits.push(audit),
                Err(failure) => gravest = gravest.into_iter().chain([failure]).max_by_key(Failure::exit_code),
            }
        }
        gravest.map_or_else(|| answer(&audits), Err)
    }
}

/// An audit, and for a level that can't be won, perhaps what stands in the way.
type Audited = (Audit, Option<String>);

fn audit(inputs: &Inputs, limits: &Limits, session: &Session) -> Result<Audited, Failure> {
    let level = inputs.level.read()?;
    session.warn(level.warnings());
    let is_stored = inputs.program.is_none() && level.solution().is_some();
    let audit = match inputs.has_program_for(&level) && !is_stored {
        true => solve::shortcuts_from(&level, &inputs.program_for(&level)?.0, limits),
        false => solve::shortcuts(&level, limits),
    };
    session.clear_progress();
    let mut audit = audit.map_err(|error| session.cause_of(error))?;
    let of_whole = if let Outcome::Solved(best) = &mut audit.whole { Some(&mut best.stopped) } else { None };
    for stopped in audit.needs.iter_mut().map(|need| &mut need.stopped).chain(of_whole) {
        *stopped = stopped.take().map(|stop| session.limit_behind(stop));
    }
    if audit.whole == Outcome::Undecided && !is_won(&audit) {
        return Err(crate::solve::undecided());
    }
    let obstacle = || solve::obstacle(&level, &Options::default(), limits).ok().flatten();
    let obstacle = (audit.whole == Outcome::Impossible).then(obstacle).flatten();
    Ok((audit, obstacle))
}

fn is_won(audit: &Audit) -> bool {
    audit.whole.solution().is_some() || audit.own.as_ref().is_some_and(|own| own.flaw.is_none())
}

fn answer(audits: &[Audit]) -> Answer {
    let needs = || audits.iter().flat_map(|audit| &audit.needs);
    match needs().filter(|need| need.is_needed.is_none()).count() {
        0 => Ok(audits.iter().all(is_won)),
        unknown => Err(Failure::Undecided(format!("{unknown} of {} left unknown", needs().count()))),
    }
}

fn print(level: Option<&str>, (audit, obstacle): &Audited, session: &Session) -> Result<(), Failure> {
    let mut out = Output::new();
    if session.json() {
        return out.json(&ShortcutsJson::Audited { level, audit });
    }
    if audit.whole == Outcome::Impossible {
        let word = out.paint("impossible", Verdict::Lose);
        out.line(format_args!("{word}: no program wins, even with every mechanism"))?;
        return obstacle.iter().try_for_each(|obstacle| out.line(obstacle));
    }
    if audit.needs.is_empty() {
        out.line("The level has no mechanism to do without.")?;
    }
    let floor = audit.unused_floor.as_deref().filter(|floor| !floor.is_empty());
    let rows = audit.needs.iter().map(need).chain(audit.own.as_ref().map(own)).chain(floor.map(unused));
    rows.chain(cheapest(audit)).try_for_each(|row| out.line(row))?;
    audit.cheaper.as_ref().map_or(Ok(()), |cheaper| out.text(format_args!("\n{}", cheaper.program)))
}

fn row(heading: &str, text: &str) -> String {
    format!("{heading:10}  {text}")
}

fn need(need: &Need) -> String {
    let (answer, why) = match (need.is_needed, &need.shortcut, &need.stopped) {
        (_, Some(shortcut), _) => ("not needed", format!("a program of cost {} does without", shortcut.cost)),
        (Some(true), ..) => ("needed", need.obstacle.clone().unwrap_or("every program without it fails".into())),
        (.., Some(Stop::Timeout { .. })) => ("unknown", "no way round was found in its share of the time".into()),
        (.., Some(stop)) => ("unknown", format!("no way round was found before {}", stop.limit())),
        _ => ("unknown", "no way round was found, but not all can be tried".into()),
    };
    row(answer, &format!("{}: {why}", need.name))
}

fn own(own: &OwnSolution) -> String {
    let mut text = match (&own.flaw, own.cost.zip(own.spare_energy)) {
        (Some(flaw), _) => format!("{flaw}, so the audit does not start from it"),
        (_, Some((cost, spare))) => format!("it wins at cost {cost}, with {spare} energy to spare"),
        _ => "it wins, but its runs are too many to find its cost".into(),
    };
    text.extend(own.spare_ticks.map(|spare| match spare {
        0 => "; the deadline can't be a tick earlier".into(),
        _ => format!("; the deadline could be {spare} earlier"),
    }));
    row("solution", &text)
}

fn cheapest(audit: &Audit) -> Option<String> {
    let best = audit.whole.solution()?;
    let proof = match best.lower_bound {
        _ if best.is_minimal => "no program costs less".into(),
        0 => "none cheaper was found".into(),
        bound => format!("none cheaper was found, and none costs less than {bound}"),
    };
    Some(match &audit.cheaper {
        Some(CheaperWin { cost, skips, .. }) => {
            let skips = if skips.is_empty() { "no mechanism".into() } else { skips.join("; ") };
            row("cheaper", &format!("this wins at cost {cost} ({proof}), and skips {skips}"))
        }
        None => row("cheapest", &format!("cost {} of {} energy: {proof}", best.cost, best.energy)),
    })
}

fn unused(floor: &[Cell]) -> String {
    let stretches: Vec<_> = floor.chunk_by(|left, right| (left.x + 1, left.y) == (right.x, right.y)).collect();
    let name = |stretch: &&[Cell]| match stretch {
        [first, .., last] => format!("{first} to {last}"),
        _ => stretch[0].to_string(),
    };
    let mut named: Vec<_> = stretches.iter().take(MOST_NAMED).map(name).collect();
    let more: usize = stretches.iter().skip(MOST_NAMED).map(|stretch| stretch.len()).sum();
    named.extend((more > 0).then(|| format!("and {more} more")));
    row("unused", &format!("floor that no win found uses: {}", named.join(", ")))
}
