//! The search's constants. Changing one changes what a seed draws.

pub(super) struct Tuning {
    /// The drafts that are tried for each case that is dealt. The time is in proportion to it, and so is the chance of
    /// a rare coincidence.
    pub tries: usize,
    /// The rounds of so many tries after which it gives up, if no draft has been what was asked for.
    pub most_rounds: usize,
    /// Of these many tries, one starts from a blank draft.
    pub fresh_one_in: usize,
    /// The candidates of each class that wait to be dealt.
    pub waiting: usize,
    /// How many keys are drawn, of which the rarest gives its holder as a parent.
    pub tournament: usize,
    /// One case in so many is a paradox, and one has several timelines, where the choices allow.
    pub quota_one_in: usize,
    /// A draft with more timelines is dropped.
    pub most_timelines: usize,
    /// Added to the cells and statements of a case before they divide its gain. A larger one lets cases grow.
    pub base_size: usize,
    /// By how much a key's holder may be larger than the one that it replaces. With 0, the parents soon stop changing.
    pub drift: u64,
    /// A case for which an engine that guesses each fact needs more runs than this loses gain in proportion.
    pub easy_guesses: usize,
}

pub(super) const TUNING: Tuning = Tuning {
    tries: 20,
    most_rounds: 600,
    fresh_one_in: 6,
    waiting: 24,
    tournament: 8,
    quota_one_in: 6,
    most_timelines: 6,
    base_size: 14,
    drift: 2,
    easy_guesses: 256,
};
