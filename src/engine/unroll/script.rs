//! Runs a rule once for every way in which its reads can be answered.
//!
//! A rule is a plain function that asks for one fact after another, and can't be paused. So at a read that could go
//! either way the script answers false, and later has the rule run again from its start, with the same answers up to
//! that read and then true. The runs walk the rule's tree of answers depth first.
//!
//! Invariant: the answers of a run are a prefix of `steps`. It holds because a rule is pure: given the same answers
//! it asks the same questions.

/// The answers of the current run. `T` is what the caller needs to go on from the true side of a fork.
pub(crate) struct Script<T> {
    steps: Vec<ScriptedRead<T>>,
    /// How many reads the current run has made.
    reads: usize,
}

struct ScriptedRead<T> {
    value: bool,
    /// Present while the true side is still owed.
    untaken: Option<T>,
}

impl<T> Default for Script<T> {
    fn default() -> Script<T> {
        Script { steps: Vec::new(), reads: 0 }
    }
}

impl<T> Script<T> {
    /// Whether an earlier run has been through this part of the rule.
    #[inline]
    pub fn is_retracing(&self) -> bool {
        self.reads < self.steps.len()
    }

    /// The answer to the next read, if an earlier run has fixed it. If not, [`give`](Script::give) one or
    /// [`fork`](Script::fork).
    #[inline]
    pub fn retrace(&mut self) -> Option<bool> {
        let value = self.steps.get(self.reads)?.value;
        self.reads += 1;
        Some(value)
    }

    /// Answers a read that can go only one way.
    #[inline]
    pub fn give(&mut self, value: bool) -> bool {
        self.push(ScriptedRead { value, untaken: None })
    }

    /// Answers false, and owes a run that answers true.
    #[inline]
    pub fn fork(&mut self, if_true: T) -> bool {
        self.push(ScriptedRead { value: false, untaken: Some(if_true) })
    }

    #[inline]
    fn push(&mut self, answer: ScriptedRead<T>) -> bool {
        debug_assert!(!self.is_retracing(), "a read that was answered before must be retraced");
        let value = answer.value;
        self.steps.push(answer);
        self.reads += 1;
        value
    }

    /// Ends a run, and begins the next if one is owed. After `None` the script is ready for another rule.
    #[inline]
    pub fn next_run(&mut self) -> Option<T> {
        self.reads = 0;
        loop {
            if let Some(if_true) = self.steps.pop()?.untaken {
                self.steps.push(ScriptedRead { value: true, untaken: None });
                return Some(if_true);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Script;

    #[test]
    fn each_path_through_a_rule_is_run_once() {
        let (mut script, mut paths) = (Script::default(), Vec::new());
        let mut run = Some(());
        while run.is_some() {
            let first = script.retrace().unwrap_or_else(|| script.fork(()));
            let fixed = script.retrace().unwrap_or_else(|| script.give(!first));
            let last = first.then(|| script.retrace().unwrap_or_else(|| script.fork(())));
            paths.push((first, fixed, last));
            run = script.next_run();
        }
        assert_eq!(paths, [(false, true, None), (true, false, Some(false)), (true, false, Some(true))]);
        assert!(!script.is_retracing());
    }
}
