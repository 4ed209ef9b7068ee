//! Variables in a cell's coordinates, and empty ranges.

use novikov::{BigUint, Cell, Level, Limits, Program, Query, Study};

use crate::claim::Claim;
use crate::common::generate::{Case, cases, for_all};
use crate::{count, oracle, study};

#[test]
fn a_heat_map_and_a_search_of_the_plane_agree_with_the_oracle() {
    let limits = Limits::default();
    for_all(150, (cases(), -1..5i64), |(Case { level, program }, tick)| {
        let Some(all) = oracle::timelines(&level, &program) else { return };
        let study = Study::new(&level, &program, &limits).unwrap();
        let (width, height) = (level.width() as i32, level.height() as i32);
        let cells: Vec<_> = (-1..=height).flat_map(|y| (-1..=width).map(move |x| Cell::new(x, y))).collect();
        let atoms: [(String, &dyn Fn(Cell) -> Claim); 4] = [
            ("visits(x - 1, y)".into(), &Claim::Visits),
            (format!("at(x - 1, y, {tick})"), &|cell| Claim::At(cell, tick)),
            (format!("open(x - 1, y, {tick})"), &|cell| Claim::Open(cell, tick)),
            (format!("box(x - 1, y, {tick})"), &|cell| Claim::Box(cell, tick)),
        ];
        let tally =
            |holds: &dyn Fn(&oracle::Timeline) -> bool| BigUint::from(all.iter().filter(|it| holds(it)).count());
        for (atom, claim) in atoms {
            let map =
                Query::parse_list(&format!("each y in -1..{height}: each x in 0..{}: {atom}", width + 1)).unwrap();
            let heat: Vec<_> = cells.iter().map(|&cell| tally(&|it| claim(cell).holds(&level, it, 0))).collect();
            assert_eq!(study.marginals(&map, &limits).unwrap(), heat, "{atom}");

            let far = "-9000000000000..9000000000000";
            let is_last = |it: &oracle::Timeline, cell: Cell| {
                claim(cell).holds(&level, it, 0) && !Claim::Visits(Cell::new(cell.x + 1, cell.y)).holds(&level, it, 0)
            };
            let some = tally(&|it| cells.iter().any(|&cell| is_last(it, cell)));
            assert_eq!(count(&study, &format!("exists x in {far}: exists y in {far}: {atom} & !visits(x, y)")), some);
            let none = count(&study, &format!("forall y in {far}: forall x in {far}: {atom} -> visits(x, y)"));
            assert_eq!(none + some, all.len().into(), "{atom}");
        }
    });
}

#[test]
fn a_coordinate_too_large_for_a_cell_does_not_wrap_into_the_map() {
    let study = study("$R:1,.", "fd;");
    assert_eq!(count(&study, "exists x in 4294967296..4294967297: visits(x, 0)"), BigUint::ZERO);
    let spelled_out = Query::parse("each x in 4294967296..4294967296: visits(x, 0)").unwrap();
    assert_eq!(count(&study, &spelled_out.to_string()), BigUint::ZERO);
}

#[test]
fn a_missing_coordinate_is_not_called_a_tick() {
    for (text, wanted) in [("at(1, )", "a whole number"), ("visits()", "a whole number"), ("at(1, 2, )", "a tick")] {
        assert_eq!(Query::parse(text).unwrap_err().message(), format!("expected {wanted}, found `)`"));
    }
}

#[test]
fn empty_ranges_and_rows_outside_the_map_are_warned_of() {
    let (level, program) = (Level::parse("$R:1,.").unwrap(), Program::parse("fd;").unwrap());
    for (text, expected) in [
        ("exists t in 9..0: win", Some("false: `exists` is over 9..0, which is empty")),
        ("forall t in 1..0: win", Some("true: `forall` is over 1..0, which is empty")),
        ("exists t in 0..9: forall u in t + 1..t: win", Some("true: `forall` is over a range, which is empty")),
        ("exists x in 0..9: visits(x, 1)", Some("false: row 1 is outside the map, which counts from (0, 0)")),
        ("exists t in 0..0: forall u in 3..t: visits(t + 5, u)", None),
    ] {
        let warnings = Query::parse(text).unwrap().warnings(&level, &program);
        let expected = Vec::from_iter(expected.map(|reason| format!("part of the query is always {reason}")));
        assert_eq!(warnings.iter().map(|warning| warning.message()).collect::<Vec<_>>(), expected);
    }
}
