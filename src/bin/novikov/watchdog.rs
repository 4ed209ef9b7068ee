//! Ends the process when it passes a limit in work that the library's own checks don't reach: reading a huge file,
//! waiting on a pipe, or allocating more than was estimated. It also deletes the drafts of a process that is interrupted.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use novikov::{CancelFlag, Stop};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::failure::Failure;

/// What the process may hold beyond the budget, for its own code and buffers.
const SPARE_BYTES: usize = 16 << 20;
/// How long after the time-out the work may take to stop by itself, and to say how far it came.
const GRACE: Duration = Duration::from_millis(500);
const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(2);

/// What the watchdog goes by. It can't end the process while these are locked.
#[derive(Default)]
pub struct Orders {
    pub deadline: Option<Instant>,
    /// Raised a little before the memory is all gone, for work that has something to show if it stops by itself.
    pub low_memory: CancelFlag,
    /// Half-written files, to be deleted.
    pub drafts: Vec<PathBuf>,
    /// Run in order before the end.
    pub last_words: Vec<Box<dyn FnOnce(Stop) + Send>>,
    /// The signal that has been caught, or 0. It is there once the watchdog runs, since a signal that was caught with
    /// nobody watching would be lost.
    pub signal: Option<Arc<AtomicUsize>>,
}

impl Orders {
    /// From now on Ctrl-C waits for the watchdog. Until there is a draft, it may as well end the process at once.
    pub fn catch_signals(&self) -> io::Result<()> {
        let Some(caught) = self.signal.as_ref().filter(|_| self.drafts.is_empty()) else { return Ok(()) };
        let catch = |signal| signal_hook::flag::register_usize(signal, caught.clone(), signal as usize).map(drop);
        [SIGINT, SIGTERM].into_iter().try_for_each(catch)
    }

    fn delete_drafts(&self) {
        self.drafts.iter().for_each(|draft| _ = std::fs::remove_file(draft));
    }
}

pub struct Watchdog(Arc<Mutex<Orders>>);

impl Watchdog {
    pub fn start(budget: usize, orders: Orders) -> Watchdog {
        let orders = Arc::new(Mutex::new(orders));
        let watcher = Watchdog(orders.clone());
        // Where no thread can be had, the library's checks still hold.
        let is_running = std::thread::Builder::new().spawn(move || watcher.watch(budget)).is_ok();
        let watchdog = Watchdog(orders);
        watchdog.orders().signal = is_running.then(Arc::default);
        watchdog
    }

    pub fn orders(&self) -> MutexGuard<'_, Orders> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn watch(&self, budget: usize) {
        loop {
            std::thread::sleep(TIME_BETWEEN_LOOKS);
            let resident = memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem);
            let orders = self.orders();
            if let Some(signal @ 1..) = orders.signal.as_ref().map(|caught| caught.load(Ordering::Relaxed)) {
                orders.delete_drafts();
                _ = signal_hook::low_level::emulate_default_handler(signal as i32);
            }
            if resident > budget.saturating_add(SPARE_BYTES / 2) {
                orders.low_memory.cancel();
            }
            if resident > budget.saturating_add(SPARE_BYTES) {
                end(orders, Stop::budget(budget), &Failure::Outgrown { budget, resident });
            } else if orders.deadline.is_some_and(|deadline| deadline.elapsed() > GRACE) {
                end(orders, Stop::TIMEOUT, &Stop::TIMEOUT.into());
            }
        }
    }
}

fn end(mut orders: MutexGuard<Orders>, stop: Stop, failure: &Failure) -> ! {
    orders.delete_drafts();
    orders.last_words.drain(..).for_each(|say| say(stop.clone()));
    failure.report();
    std::process::exit(failure.exit_code().into())
}
