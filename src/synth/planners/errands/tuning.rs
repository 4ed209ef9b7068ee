//! The parameters of the annealer. They decide which plans are found and how soon, but never whether one is valid.

/// A kind of change to an itinerary.
#[derive(Clone, Copy)]
pub(super) enum Change {
    /// Inserts an errand that acts on a read which goes without its answer.
    HelpRead,
    InsertVisit,
    InsertDrop,
    InsertRewind,
    InsertRecord,
    Remove,
    /// Moves a few errands to another place, perhaps in another robot's list.
    Relocate,
    Swap,
    Reorient,
    FlipTieBreak,
    /// Gives an errand another cell. A change that doesn't apply becomes this one.
    Retarget,
}

pub(crate) struct Tuning {
    // The objective, in actions.
    /// For each action or tick beyond a robot's energy, a timed door or the deadline.
    pub(super) per_excess: f64,
    /// For each read that goes without its answer. A missed time counts half.
    pub(super) per_flaw: f64,
    pub(super) per_missed_target: f64,
    /// Enough to shed errands that change nothing.
    pub(super) per_errand: f64,

    // The cooling schedule, which is geometric, with restarts.
    /// The temperature at the start of a run, which is about the worth of a flaw.
    pub(super) hot: f64,
    /// That at the start of a run that polishes the best itinerary so far.
    pub(super) warm: f64,
    /// That at the end, which is about the worth of an action.
    pub(super) cold: f64,
    /// The last of every so many runs polishes, and then runs get twice as long.
    pub(super) runs_per_length: usize,
    /// The changes in the first run, and in the longest.
    pub(super) shortest_run: usize,
    pub(super) longest_run: usize,

    // The neighbourhood. An entry of a list is drawn uniformly.
    /// Each kind of change, with its weight.
    pub(super) changes: [(Change, usize); 11],
    /// How many changes make one step.
    pub(super) changes_per_step: [usize; 5],
    /// How many errands in a row are removed, and how many are relocated.
    pub(super) removed: [usize; 4],
    pub(super) relocated: [usize; 6],
    /// The weight of leaving an errand's heading open, where each heading has 1.
    pub(super) open_heading: usize,
    /// One in so many retargeted drops goes to a neighbouring cell, and not to a box or a plate.
    pub(super) stray_drop: usize,
    /// One in so many inserted rewinds comes with a record.
    pub(super) recorded_rewind: usize,
    /// The most errands of one robot. With over half as many targets, there is no annealer.
    pub(super) most_errands: usize,

    // Routing and scheduling.
    /// The actions that a route would rather take than step where it may have to wait, or may spoil something.
    pub(super) door_toll: u32,
    pub(super) spoiler_toll: u32,
    /// The signposts that are cached.
    pub(super) signposts: usize,
    /// How deep gates are followed. Deeper ones count as off.
    pub(super) gate_depth: u32,
    /// The reorderings that are tried for one more requirement.
    pub(super) reorderings: usize,
    /// How many rides on time portals one constraint may lengthen.
    pub(super) rides: usize,

    // Effort, in about the units of the exact search.
    /// The actions sketched, and the causes looked at in scheduling, that make one unit.
    pub(super) actions_per_effort: u64,
    pub(super) causes_per_effort: u64,
    /// What it takes to validate a plan.
    pub(super) validation_effort: u64,
    /// It gives up after this times the fourth power of the errands to choose from, counting up to `patient_errands`.
    pub(super) patience: u64,
    pub(super) patient_errands: u64,
}

pub(crate) const TUNING: Tuning = Tuning {
    per_excess: 1.5,
    per_flaw: 60.0,
    per_missed_target: 2000.0,
    per_errand: 0.1,

    hot: 30.0,
    warm: 7.5,
    cold: 0.7,
    runs_per_length: 3,
    shortest_run: 2000,
    longest_run: 32_000,

    changes: [
        (Change::HelpRead, 3),
        (Change::InsertVisit, 2),
        (Change::InsertDrop, 1),
        (Change::InsertRewind, 1),
        (Change::InsertRecord, 1),
        (Change::Remove, 3),
        (Change::Relocate, 3),
        (Change::Swap, 2),
        (Change::Reorient, 2),
        (Change::FlipTieBreak, 1),
        (Change::Retarget, 1),
    ],
    changes_per_step: [1, 1, 1, 2, 2],
    removed: [1, 1, 2, 3],
    relocated: [1, 1, 1, 2, 3, 4],
    open_heading: 2,
    stray_drop: 4,
    recorded_rewind: 3,
    most_errands: 96,

    door_toll: 4,
    spoiler_toll: 40,
    signposts: 1 << 20,
    gate_depth: 4,
    reorderings: 24,
    rides: 8,

    actions_per_effort: 48,
    causes_per_effort: 512,
    validation_effort: 500,
    patience: 400,
    patient_errands: 16,
};
