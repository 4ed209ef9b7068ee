//! The `novikov` command: arguments, printing and exit codes. The logic is all in the library.

mod check;
mod convert;
mod count;
mod explain;
mod failure;
mod folder;
mod inputs;
mod output;
mod session;
mod timelines;
mod view;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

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
    /// List the timelines.
    Timelines(timelines::Timelines),
    /// Say why the verdict is what it is.
    Explain(explain::Explain),
    /// Write a page that plays the timelines, or a picture of one.
    View(view::View),
    /// Convert a level between CSV and TOML.
    Convert(convert::Convert),
}

fn main() -> ExitCode {
    let Arguments { command, options } = Arguments::parse();
    let session = Session::start(options);
    let answer = match command {
        Command::Check(command) => command.run(&session),
        Command::Count(command) => command.run(&session),
        Command::Timelines(command) => command.run(&session),
        Command::Explain(command) => command.run(&session),
        Command::View(command) => command.run(&session),
        Command::Convert(command) => command.run(&session),
    };
    session.clear_progress();
    match answer {
        Ok(yes) => ExitCode::from(u8::from(!yes)),
        Err(failure) => failure.report(&session),
    }
}
