//! Facts and events in the rules' own words, or else by their `Debug` text.

use super::interface::{Atom, Rules};

/// A clause that says that `atom` is true or happens, or with `value` false, the opposite.
pub(crate) fn clause<R: Rules>(rules: &R, atom: Atom<&R::Fact, &R::Event>, value: bool) -> String {
    let clause = match (rules.describe(atom), atom, value) {
        (Some(words), _, true) => words,
        (Some(words), Atom::Fact(_), false) => format!("it is false that {words}"),
        (Some(words), Atom::Event(_), false) => format!("it does not happen that {words}"),
        (None, Atom::Fact(fact), _) => format!("{fact:?} is {value}"),
        (None, Atom::Event(event), true) => format!("{event:?} happens"),
        (None, Atom::Event(event), false) => format!("{event:?} does not happen"),
    };
    on_one_line(&clause)
}

/// A clause that says that `actor` acts, or takes `choice`.
pub(crate) fn deed<R: Rules>(actor: &R::Actor, choice: Option<&str>) -> String {
    on_one_line(&choice.map_or_else(|| format!("{actor:?} acts"), |choice| format!("{actor:?} chooses {choice}")))
}

/// A user's text may end up in a terminal.
pub(crate) fn on_one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
