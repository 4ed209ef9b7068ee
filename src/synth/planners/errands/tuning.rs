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
    InsertLook,
    /// Has one robot listen for a bit, and another send it.
    SendMessage,
    /// Backs a debt by a look, and by a paradox if that fails.
    Threaten,
    /// Inserts errands that make a lost timeline contradict itself.
    Contradict,
    /// Changes the values of the bits under which a few errands are run.
    Reguard,
    Remove,
    /// Moves a few errands to another place, perhaps in another robot's list.
    Relocate,
    Swap,
    Reorient,
    FlipTieBreak,
    /// Gives an errand another cell.
    Retarget,
}

pub(crate) struct Tuning {
    // The objective, in actions.
    /// For each action or tick beyond a robot's energy, a timed door or the deadline.
    pub(super) per_excess: f64,
    /// For each read that goes without its answer. A missed time counts half.
    pub(super) per_flaw: f64,
    /// For each bit that a robot acts on without having learnt it.
    pub(super) per_guess: f64,
    /// For each read that only its robot's future answers. It is less than a flaw, since a threat can mend it.
    pub(super) per_debt: f64,
    /// For a lost timeline that is consistent, if a threat has failed in it, and if not.
    pub(super) per_empty_threat: f64,
    pub(super) per_lost_timeline: f64,
    /// It outweighs all flaws.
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
    pub(super) changes: [(Change, usize); 16],
    /// How many changes make one step.
    pub(super) changes_per_step: [usize; 5],
    /// How many errands in a row are removed, and how many are relocated.
    pub(super) removed: [usize; 4],
    pub(super) relocated: [usize; 6],
    /// The weight of leaving an errand's heading open, where each heading has 1.
    pub(super) open_heading: usize,
    /// One in so many errands is not the obvious one: a drop beside its plate, or a threat at another door.
    pub(super) stray_errand: usize,
    /// One in so many inserted rewinds comes with a record.
    pub(super) recorded_rewind: usize,
    /// The most errands of one robot. With over half as many targets, there is no annealer. It is under 128, so that a
    /// flag for each fits in a word.
    pub(super) most_errands: usize,
    /// How deep branches that never run are nested.
    pub(super) deepest_errand: u8,

    // Timelines.
    /// The most sets of values for the bits on which an itinerary is judged.
    pub(super) largest_sample: usize,
    /// The most timelines of a plan, and the most robots in one.
    pub(super) most_timelines: usize,
    pub(super) most_robots: usize,
    /// The memory for one action of a sketch or of a plan.
    pub(super) bytes_per_action: usize,

    // Routing and scheduling.
    /// The actions that a route would rather take than step where it may have to wait, or may spoil something.
    pub(super) door_toll: u32,
    pub(super) spoiler_toll: u32,
    /// The same for a hidden door whose bit has yet to be learnt.
    pub(super) gamble_toll: u32,
    /// The pairs of poses that a search for conformant moves goes through.
    pub(super) groping_poses: usize,
    /// The signposts that are cached.
    pub(super) signposts: usize,
    /// The budget that is left must be this many times what the cache takes.
    pub(super) spare_room: usize,
    /// How deep gates are followed. Deeper ones count as off.
    pub(super) gate_depth: u32,
    /// The reorderings that are tried for one more requirement.
    pub(super) reorderings: usize,
    /// How many rides on time portals one constraint may lengthen.
    pub(super) rides: usize,

    // Effort, in about the units of the exact search.
    /// The poses routed, the actions sketched, and the causes looked at in scheduling, that make one unit.
    pub(super) poses_per_effort: u64,
    pub(super) actions_per_effort: u64,
    pub(super) causes_per_effort: u64,
    /// What it takes to validate a plan.
    pub(super) validation_effort: u64,
    /// What it may take to rid a plan of needless errands.
    pub(super) shedding_effort: u64,
    /// It gives up after this times the fourth power of the errands to choose from, counting up to `patient_errands`.
    pub(super) patience: u64,
    pub(super) patient_errands: u64,
}

pub(crate) const TUNING: Tuning = Tuning {
    per_excess: 1.5,
    per_flaw: 60.0,
    per_guess: 90.0,
    per_debt: 36.0,
    per_empty_threat: 30.0,
    per_lost_timeline: 90.0,
    per_missed_target: 1e6,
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
        (Change::InsertLook, 2),
        (Change::SendMessage, 4),
        (Change::Threaten, 2),
        (Change::Contradict, 4),
        (Change::Reguard, 2),
        (Change::Remove, 3),
        (Change::Relocate, 3),
        (Change::Swap, 2),
        (Change::Reorient, 2),
        (Change::FlipTieBreak, 1),
        (Change::Retarget, 2),
    ],
    changes_per_step: [1, 1, 1, 2, 2],
    removed: [1, 1, 2, 3],
    relocated: [1, 1, 1, 2, 3, 4],
    open_heading: 2,
    stray_errand: 4,
    recorded_rewind: 3,
    most_errands: 96,
    deepest_errand: 4,

    largest_sample: 12,
    most_timelines: 1024,
    most_robots: 128,
    bytes_per_action: 256,

    door_toll: 4,
    spoiler_toll: 40,
    gamble_toll: 2,
    groping_poses: 4000,
    signposts: 1 << 20,
    spare_room: 8,
    gate_depth: 4,
    reorderings: 24,
    rides: 8,

    poses_per_effort: 32,
    actions_per_effort: 48,
    causes_per_effort: 512,
    validation_effort: 500,
    shedding_effort: 3000,
    patience: 400,
    patient_errands: 16,
};
