//! What every command shares: its options, its limits and its progress bar.

use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use novikov::{Diagnostic, Error, Limits, Phase, Progress, Stop, render};

use crate::output::Output;
use crate::watchdog::{Orders, Watchdog};

/// Work that ends sooner than this shows no progress bar.
const QUIET_TIME: Duration = Duration::from_millis(400);
const BAR_LENGTH: u64 = 1000;
/// The time-out of a search, unless the user gives one.
pub const SEARCH_TIME: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Options {
    /// Print JSON for programs, not text for people.
    #[arg(long, global = true)]
    json: bool,
    /// Give up, with exit code 3, after this long.
    #[arg(long, global = true, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
    /// Give up, with exit code 3, if the work needs more memory than this.
    #[arg(long, global = true, value_name = "MIB", default_value_t = 1024)]
    memory: usize,
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected seconds, such as 0.5")
}

impl Options {
    fn budget(&self) -> usize {
        self.memory.saturating_mul(1 << 20)
    }
}

pub struct Session {
    options: Options,
    began: Instant,
    bar: Option<ProgressBar>,
    pub watchdog: Watchdog,
}

impl Session {
    pub fn start(options: Options) -> Session {
        let (began, bar) = (Instant::now(), std::io::stderr().is_terminal().then(|| ProgressBar::new(BAR_LENGTH)));
        let deadline = options.timeout.and_then(|timeout| began.checked_add(timeout));
        let shown = bar.clone();
        let last_words: Box<dyn FnOnce(Stop) + Send> = Box::new(move |_| clear(shown.as_ref()));
        let orders = Orders { deadline, last_words: vec![last_words], ..Orders::default() };
        Session { watchdog: Watchdog::start(options.budget(), orders), options, began, bar }
    }

    pub fn budget(&self) -> usize {
        self.options.budget()
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.began.checked_add(self.options.timeout?)
    }

    pub fn time_left(&self) -> Option<Duration> {
        Some(self.options.timeout?.saturating_sub(self.began.elapsed()))
    }

    pub fn check_time(&self) -> Result<(), Stop> {
        if self.time_left() == Some(Duration::ZERO) { Err(Stop::TIMEOUT) } else { Ok(()) }
    }

    /// For a command whose answer is what it has found by the time-out, and which must be left to give it.
    pub fn stop_clock(&self) {
        self.watchdog.orders().deadline = None;
    }

    /// Standard output, on which a long answer is cut at the time-out.
    pub fn output(&self) -> Output {
        Output::until(self.deadline())
    }

    pub fn json(&self) -> bool {
        self.options.json
    }

    /// The limits for the next call, which gets what is left of the time.
    pub fn limits(&self) -> Limits {
        self.limits_with(self.options.timeout)
    }

    /// The same, for a command that has a time-out of its own when the user gives none.
    pub fn limits_within(&self, default: Duration) -> Limits {
        self.limits_with(self.options.timeout.or(Some(default)))
    }

    /// The limits for a search whose best answer so far would be lost if the watchdog ended the process. When memory
    /// runs low, the watchdog cancels it instead.
    pub fn limits_of_search(&self) -> Limits {
        self.spared(self.limits_within(SEARCH_TIME))
    }

    /// The same, but with no time-out unless the user gives one.
    pub fn limits_of_open_search(&self) -> Limits {
        self.spared(self.limits())
    }

    fn spared(&self, limits: Limits) -> Limits {
        self.stop_clock();
        limits.with_cancel(&self.watchdog.orders().low_memory)
    }

    /// The limit that such a search has really reached.
    pub fn limit_behind(&self, stop: Stop) -> Stop {
        if stop == Stop::Cancelled { Stop::budget(self.budget()) } else { stop }
    }

    pub fn cause_of(&self, error: Error) -> Error {
        if let Error::Stopped(stop) = error { self.limit_behind(stop).into() } else { error }
    }

    fn limits_with(&self, timeout: Option<Duration>) -> Limits {
        let mut limits = Limits::default().with_budget(self.budget());
        if let Some(timeout) = timeout {
            limits = limits.with_timeout(timeout.saturating_sub(self.began.elapsed()));
        }
        let Some(bar) = self.bar.clone() else { return limits };
        let began = self.began;
        limits.with_progress(move |progress| {
            if began.elapsed() > QUIET_TIME {
                show(&bar, progress);
            }
        })
    }

    pub fn clear_progress(&self) {
        clear(self.bar.as_ref());
    }

    /// For output that comes bit by bit: the bar gives way only if they share the terminal.
    pub fn before_printing(&self) {
        if let Some(bar) = self.bar.as_ref().filter(|_| std::io::stdout().is_terminal()) {
            self.clear_progress();
            bar.set_draw_target(indicatif::ProgressDrawTarget::hidden());
        }
    }

    /// Says something to the person at the terminal, beside output that is meant for a program.
    pub fn note(&self, text: impl std::fmt::Display) {
        self.clear_progress();
        _ = writeln!(anstream::stderr(), "{}", render::printable(&text.to_string()));
    }

    pub fn warn(&self, warnings: impl IntoIterator<Item = Diagnostic>) {
        for warning in warnings {
            // A warning that can't be written must not cost the user the answer.
            _ = writeln!(anstream::stderr(), "{}\n", warning.to_ansi());
        }
    }
}

fn clear(bar: Option<&ProgressBar>) {
    if let Some(bar) = bar.filter(|bar| !bar.message().is_empty()) {
        bar.finish_and_clear();
    }
}

fn show(bar: &ProgressBar, progress: Progress) {
    let template =
        if progress.done.is_some() { "{spinner} {msg} {bar:30} {elapsed}" } else { "{spinner} {msg} {elapsed}" };
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style);
    }
    bar.set_position((progress.done.unwrap_or(0.0) * BAR_LENGTH as f64) as u64);
    let work = match progress.phase {
        Phase::Unrolling => "unrolling",
        Phase::Encoding => "encoding",
        Phase::Solving => "solving",
        Phase::Replaying => "replaying",
        Phase::Counting => "counting",
        Phase::Searching => "searching",
        _ => "working",
    };
    bar.set_message(progress.cost.map_or(work.into(), |cost| format!("{work}, with a cost of {cost} to beat")));
}
