//! What is printed reads back the same, and a timeline that was tampered with doesn't read back at all.

use novikov::{Level, Limits, Program, Report, Timeline};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::common::all_timelines;
use crate::common::generate::{Case, cases, control_flow, for_all};
use crate::for_timelines;

fn through_json<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

/// Programs with every kind of statement, and with comments and line breaks between any two tokens.
fn untidy_programs() -> impl Strategy<Value = Program> {
    let simple = ["fd;", "lt;", "rt;", "slp;", "@look;", "grab;", "drop;", "record;", "rewind;", ";", "debug(a_b);"];
    let statements = vec(control_flow(select(simple.to_vec()).prop_map(String::from).boxed()), 0..5);
    let fillers = select(&[" ", "\n", "\n\n\n", "\t", "\r\n", "// é { #\n", " //#; fd;\n", "\n// # // )\n\n"][..]);
    (statements, vec((any::<Index>(), fillers), 0..8)).prop_map(|(parts, fillers)| {
        let text = format!("def(f){{}}def(g){{fd}}forever{{{}}}", parts.concat());
        let mut pieces: Vec<String> = text.split_inclusive([';', '{', '}', ')']).map(String::from).collect();
        for (number, (place, filler)) in fillers.into_iter().enumerate() {
            *place.get_mut(&mut pieces) += &filler.replace('#', &format!("note {number}"));
        }
        Program::parse(&pieces.concat()).unwrap()
    })
}

#[test]
fn a_printed_program_parses_to_the_same_statements() {
    for_all(500, untidy_programs(), |program| {
        let built = Program::from_statements(&program.statements()).unwrap();
        assert_eq!(Program::parse(&built.to_string()).unwrap().statements(), program.statements());
        assert_eq!(through_json(&program), program);
    });
}

#[test]
fn formatting_is_idempotent_and_keeps_the_meaning_and_the_comments() {
    fn comments(text: &str) -> Vec<&str> {
        text.lines().filter_map(|line| Some(line.split_once("//")?.1.trim())).collect()
    }
    for_all(1000, untidy_programs(), |program| {
        let (before, after) = (program.source(), program.formatted());
        let again = Program::parse(&after).unwrap();
        assert_eq!(again.statements(), program.statements());
        assert_eq!(again.formatted(), after);
        assert_eq!(comments(&after), comments(before));
        for kept in ["@", "debug(a_b)"] {
            assert_eq!(after.matches(kept).count(), before.matches(kept).count(), "{kept} in\n{after}");
        }
    });
}

/// Text that needs quoting or escaping in one format or another.
fn awkward_text() -> impl Strategy<Value = String> {
    let pieces =
        ["Two hands", "a", "0", ",", " ", "\"", "\"\"\"", "'", "'''", "\\", "\n", "\r", "#", "map = ", "é", "\0"];
    vec(select(pieces.to_vec()), 0..5).prop_map(|pieces| pieces.concat())
}

#[test]
fn a_level_survives_toml_and_serde() {
    for_all(500, (cases(), option::of(awkward_text()), option::of(awkward_text())), |(case, title, solution)| {
        let builder = title.into_iter().fold(case.level.to_builder(), |builder, title| builder.title(title));
        let level = solution.into_iter().fold(builder, |builder, text| builder.solution(text)).build().unwrap();
        assert_eq!(Level::from_toml(&level.to_toml()).unwrap(), level);
        assert_eq!(Level::parse(&level.to_toml()).unwrap(), level);
        assert_eq!(through_json(&level), level);
    });
}

#[test]
fn a_level_survives_csv_or_is_refused() {
    for_all(500, (cases(), awkward_text()), |(Case { level, .. }, title)| {
        let map = Level::builder(level.rows().map(<[_]>::to_vec)).build().unwrap();
        assert_eq!(Level::parse(&map.to_csv().unwrap()).unwrap(), map);
        assert_eq!(level.to_csv().is_ok(), level == map, "CSV holds the map, and no setting");
        let titled = map.to_builder().title(title).build().unwrap();
        if let Ok(text) = titled.to_csv() {
            assert_eq!(Level::from_csv(&text).unwrap(), titled);
        }
    });
}

#[test]
fn timelines_and_reports_survive_serde_and_replay() {
    for_timelines(200, cases(), |timeline| {
        assert_eq!(through_json(timeline), *timeline);
        novikov::replay(timeline.level(), timeline.program(), timeline, &Limits::default()).unwrap();
        let report: Report = novikov::check(timeline.level(), timeline.program(), &Limits::default()).unwrap();
        assert_eq!(through_json(&report), report);
    });
}

/// The JSON pointers to every number, truth value and list that isn't empty within `value`.
fn soft_spots(value: &Value, pointer: String, found: &mut Vec<String>) {
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, field)| soft_spots(field, format!("{pointer}/{key}"), found))
        }
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(at, item)| soft_spots(item, format!("{pointer}/{at}"), found));
            found.extend((!items.is_empty()).then_some(pointer));
        }
        Value::Number(_) | Value::Bool(_) => found.push(pointer),
        Value::Null | Value::String(_) => {}
    }
}

#[test]
fn a_timeline_with_one_thing_changed_is_refused() {
    let parts = select(&["facts", "facts", "robots", "robots", "won", "missed_targets"][..]);
    for_all(1000, (cases(), parts, any::<Index>()), |(Case { level, program }, part, choice)| {
        let Some(timeline) = all_timelines(&level, &program).pop() else { return };
        let mut json = serde_json::to_value(&timeline).unwrap();
        let mut spots = Vec::new();
        soft_spots(&json[part], format!("/{part}"), &mut spots);
        if spots.is_empty() {
            return;
        }
        let spot = choice.get(&spots);
        match json.pointer_mut(spot).unwrap() {
            Value::Array(items) => drop(items.pop()),
            Value::Bool(truth) => *truth = !*truth,
            number => *number = (number.as_i64().unwrap() + 1).into(),
        }
        assert!(serde_json::from_value::<Timeline>(json).is_err(), "a change at {spot} went unnoticed");
    });
}
