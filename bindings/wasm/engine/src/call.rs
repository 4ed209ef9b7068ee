//! One call on a user's rules, which their methods can end.

use std::cell::RefCell;

use novikov::{CancelFlag, Error, Limits, Stop};
use novikov_wasm_common::json::Failure;
use novikov_wasm_common::limits::{budget, limits};

use crate::value::Value;

// The scripts let no method of the rules call the module, so calls don't nest.
thread_local!(static CURRENT: RefCell<Option<Call>> = const { RefCell::new(None) });

#[derive(Clone)]
pub struct Call {
    limits: Limits,
    cancel: CancelFlag,
    budget: usize,
    live_at_start: usize,
    is_over_budget: bool,
}

impl Call {
    pub fn new(bounds: &[f64]) -> Call {
        let cancel = CancelFlag::new();
        let limits = limits(bounds).with_cancel(&cancel);
        Call { limits, cancel, budget: budget(bounds), live_at_start: 0, is_over_budget: false }
    }

    /// Once a method has failed, the library is fed made-up answers, so nothing that it then says is passed on.
    pub fn run<T>(&self, job: impl FnOnce(&Limits) -> Result<T, Failure>) -> Result<T, Failure> {
        CURRENT.set(Some(Call { live_at_start: Value::live_bytes(), ..self.clone() }));
        let answer = job(&self.limits);
        match CURRENT.take() {
            Some(Call { is_over_budget: true, .. }) => {
                let advice = "the actors, facts and events are large or many; keep less in each";
                Err(Error::from(Stop::Budget { bytes: self.budget, advice: Some(advice.into()) }).into())
            }
            _ if self.cancel.is_cancelled() => Err(Error::from(Stop::Cancelled).into()),
            _ => answer,
        }
    }

    /// Calls a method of the rules, unless the current call has failed. A `method` that gives `None` fails it.
    pub fn back<T>(method: impl FnOnce() -> Option<T>) -> Option<T> {
        let cancel = CURRENT.with_borrow_mut(|call| {
            let call = call.as_mut()?;
            call.is_over_budget |= Value::live_bytes().saturating_sub(call.live_at_start) > call.budget;
            call.is_over_budget.then(|| call.cancel.cancel());
            Some(call.cancel.clone()).filter(|cancel| !cancel.is_cancelled())
        })?;
        let answer = method();
        answer.is_none().then(|| cancel.cancel());
        answer
    }
}

/// Runs `job` as a call of its own.
pub fn within<T>(bounds: &[f64], job: impl FnOnce(&Limits) -> Result<T, Failure>) -> Result<T, Failure> {
    Call::new(bounds).run(job)
}
