//! The `novikov` command: arguments, printing and exit codes. The logic is all in the library.

mod best;
mod chance;
mod check;
mod completions;
mod consequences;
mod convert;
mod count;
mod destination;
mod explain;
mod export;
mod failure;
mod files;
mod fmt;
mod folder;
mod inputs;
mod keys;
mod kit;
mod mend;
mod output;
mod play;
mod prove;
mod query;
mod sample;
mod schema;
mod session;
mod shortcuts;
mod solve;
mod table;
mod timed;
mod timelines;
mod topic;
mod verify;
mod view;
mod watchdog;

use clap::{CommandFactory, Parser, Subcommand};
use novikov::Stop;

use failure::Failure;
use session::{Options, Session};

const EXIT_CODES: &str = "Exit codes: 0 yes (a win), 1 no (a loss or a paradox), 2 bad input, 3 a limit was reached, \
                          4 an internal error.";

/// Finds every self-consistent timeline of a time-travelling robot.
#[derive(Parser)]
#[command(name = "novikov", version, after_help = EXIT_CODES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Give the verdict: win, lose or paradox. On a folder, check every level under it.
    Check(check::Check),
    /// Count the timelines, and the won ones.
    Count(count::Count),
    /// Give the exact chance that something is true, when hidden bits are coins.
    Chance(chance::Chance),
    /// Count the timelines by the values of many queries.
    Table(table::Table),
    /// Find the timeline in which most or fewest queries hold, or one holds earliest.
    Best(best::Best),
    /// Ask whether something is true in all timelines, or in some.
    Query(query::Query),
    /// Say what happens in every timeline, in some, and in none.
    Consequences(consequences::Consequences),
    /// Draw timelines at random: uniformly, or by their weights.
    Sample(sample::Sample),
    /// Write the formula as DIMACS, for outside solvers and counters.
    Export(export::Export),
    /// Read an outside solver's model of the exported formula as a timeline.
    Import(export::Import),
    /// Write evidence for the verdict or a claim: a DRAT proof with its formula, a witness, or both.
    Prove(prove::Prove),
    /// Check what `prove` wrote against a level and a program.
    Verify(verify::Verify),
    /// List the timelines.
    Timelines(timelines::Timelines),
    /// Find a program that wins, or prove that none does.
    Solve(solve::Solve),
    /// Audit a level or a folder: which mechanisms a win needs, the solution's slack, and any cheaper win.
    Shortcuts(shortcuts::Shortcuts),
    /// Lay a program out, keeping its comments.
    Fmt(fmt::Fmt),
    /// Say why the verdict is what it is.
    Explain(explain::Explain),
    /// Find the smallest edit that makes a program win.
    Mend(mend::Mend),
    /// Write a page that plays the timelines, or a picture of one.
    View(view::View),
    /// Play a level one action at a time: by typing, or with --json, by lines of JSON.
    Play(play::Play),
    /// Print random cases with their right answers, as lines of JSON, to test an engine with.
    Cases(kit::Cases),
    /// Test an engine that answers cases over lines of JSON, and print the smallest case that it gets wrong.
    Test(kit::Test),
    /// Convert a level between CSV and TOML.
    Convert(convert::Convert),
    /// Print the JSON Schema of an input or an output.
    Schema(schema::PrintSchema),
    /// Print a script that completes this command in a shell.
    Completions(completions::Completions),
}

fn main() {
    let Arguments { command, options } = Arguments::parse();
    let session = Session::start(options);
    let answer = match command {
        Command::Check(command) => command.run(&session),
        Command::Count(command) => command.run(&session),
        Command::Chance(command) => command.run(&session),
        Command::Table(command) => command.run(&session),
        Command::Best(command) => command.run(&session),
        Command::Query(command) => command.run(&session),
        Command::Consequences(command) => command.run(&session),
        Command::Sample(command) => command.run(&session),
        Command::Export(command) => command.run(&session),
        Command::Import(command) => command.run(&session),
        Command::Prove(command) => command.run(&session),
        Command::Verify(command) => command.run(&session),
        Command::Timelines(command) => command.run(&session),
        Command::Solve(command) => command.run(&session),
        Command::Shortcuts(command) => command.run(&session),
        Command::Fmt(command) => command.run(&session),
        Command::Explain(command) => command.run(&session),
        Command::Mend(command) => command.run(&session),
        Command::View(command) => command.run(&session),
        Command::Play(command) => command.run(&session),
        Command::Cases(command) => command.run(&session),
        Command::Test(command) => command.run(&session),
        Command::Convert(command) => command.run(&session),
        Command::Schema(command) => command.run(),
        Command::Completions(command) => command.run(Arguments::command()),
    };
    session.clear_progress();
    // The work is over, so the watchdog is held off until the end: it must not change the exit code any more.
    let _orders = session.watchdog.orders();
    let report = |failure: &Failure| {
        failure.report();
        failure.stop().as_ref().and_then(Stop::advice).inspect(|advice| session.note(format!("help: {advice}")));
    };
    let code = answer.inspect_err(report).map_or_else(|failure| failure.exit_code(), |yes| u8::from(!yes));
    std::process::exit(code.into())
}
