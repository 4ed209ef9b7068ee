//! A call's limits, from its `bounds`: the milliseconds and the MiB. Either is NaN where it was not given.

use std::time::Duration;

use novikov::Limits;

pub fn limits(bounds: &[f64]) -> Limits {
    let limits = Limits::default().with_budget(budget(bounds));
    match bounds.first().and_then(|time| Duration::try_from_secs_f64(time / 1000.0).ok()) {
        Some(timeout) => limits.with_timeout(timeout),
        None => limits,
    }
}

/// In bytes.
pub fn budget(bounds: &[f64]) -> usize {
    let mebibytes = bounds.get(1).copied().filter(|mebibytes| !mebibytes.is_nan()).unwrap_or(1024.0);
    (mebibytes * f64::from(1 << 20)) as usize
}
