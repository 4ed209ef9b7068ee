//! What every command shares: its options, its clock and its progress bar.

use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use novikov::{Diagnostic, Limits, Phase, Progress};

/// Work that ends sooner than this shows no progress bar.
const QUIET_TIME: Duration = Duration::from_millis(400);
const BAR_LENGTH: u64 = 1000;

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

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected seconds, such as 0.5")
}

pub struct Session {
    options: Options,
    began: Instant,
    bar: Option<ProgressBar>,
}

impl Session {
    pub fn start(options: Options) -> Session {
        Session {
            options,
            began: Instant::now(),
            bar: std::io::stderr().is_terminal().then(|| ProgressBar::new(BAR_LENGTH)),
        }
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

    fn limits_with(&self, timeout: Option<Duration>) -> Limits {
        let mut limits = Limits::default().with_budget(self.options.memory.saturating_mul(1 << 20));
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
        if let Some(bar) = self.bar.as_ref().filter(|bar| !bar.message().is_empty()) {
            bar.finish_and_clear();
        }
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
        _ = writeln!(anstream::stderr(), "{text}");
    }

    pub fn warn(&self, warnings: impl IntoIterator<Item = Diagnostic>) {
        for warning in warnings {
            // A warning that can't be written must not cost the user the answer.
            _ = writeln!(anstream::stderr(), "{}\n", warning.to_ansi());
        }
    }
}

fn show(bar: &ProgressBar, progress: Progress) {
    let template =
        if progress.done.is_some() { "{spinner} {msg} {bar:30} {elapsed}" } else { "{spinner} {msg} {elapsed}" };
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style);
    }
    bar.set_position((progress.done.unwrap_or(0.0) * BAR_LENGTH as f64) as u64);
    bar.set_message(match progress.phase {
        Phase::Unrolling => "unrolling",
        Phase::Encoding => "encoding",
        Phase::Solving => "solving",
        Phase::Replaying => "replaying",
        Phase::Counting => "counting",
        Phase::Searching => "searching",
        _ => "working",
    });
}
