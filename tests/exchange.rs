//! The text that goes to outside solvers and proof checkers, and what comes back. `tests/outside` runs the real ones.

#[path = "common/families.rs"]
mod families;

use novikov::{Diagnostic, Error, Limits, Query, Study};

/// Variable 1 is the constant false, and 2 is the hidden bit, which is in no clause.
fn one_door() -> Study {
    study("$R:1,|:0:--:++", "fd;")
}

fn study(level: &str, program: &str) -> Study {
    Study::new(&level.parse().unwrap(), &program.parse().unwrap(), &Limits::default()).unwrap()
}

/// The hidden bit of each timeline that is read from `output`.
fn bits(study: &Study, output: &str) -> Result<Vec<bool>, Error> {
    study.read_models(output.as_bytes(), &Limits::default())?.map(|found| Ok(found?.bits().next().unwrap().1)).collect()
}

fn refusal(study: &Study, output: &str) -> Diagnostic {
    match bits(study, output) {
        Err(Error::Input(error)) => error,
        other => panic!("{output:?} gave {other:?}"),
    }
}

#[test]
fn the_projection_is_given_once() {
    let dimacs = one_door().dimacs(&Limits::default()).unwrap();
    let projections: Vec<_> =
        dimacs.lines().filter(|line| line.starts_with("c p ") || line.starts_with("c ind")).collect();
    assert_eq!(projections, ["c p show 1 2 0"]);
}

#[test]
fn a_proofs_comments_are_short_and_lose_nothing() {
    let liar = families::liar(300);
    let condition: Query =
        (0..300).map(|id| format!("signal({id}, 5)")).collect::<Vec<_>>().join(" | ").parse().unwrap();
    let cnf = study(&liar.level, &liar.program).given(&condition).proof(&Limits::default()).unwrap().cnf.unwrap();
    assert_eq!(cnf.lines().find(|line| line.starts_with('c') && line.len() > 210), None);
    assert!(!cnf.contains("c p show"));
    assert!(cnf.replace("\nc ... ", " ").contains(&format!("\nc where {condition}\n")));
}

const MINISAT_LOG: &str = "\
WARNING: for repeatability, setting FPU to use double precision
============================[ Problem Statistics ]=============================
|  Number of variables:             2                                         |
restarts              : 1
conflicts             : 0              (0 /sec)
CPU time              : 0.001 s

SATISFIABLE
";

#[test]
fn models_are_read_as_solvers_print_them() {
    let cases: [(&str, &[bool]); 13] = [
        ("[-1, 2]\n", &[true]),
        ("[-1  2]", &[true]),
        ("[\n  -1,\n  2\n]", &[true]),
        ("[[-1, 2], [-1, -2]]", &[true, false]),
        ("-1 2\n-1 -2\n", &[true, false]),
        ("-1 0\n2 0\n", &[true]),
        ("SAT\n-1 0\n", &[false]),
        (&format!("{MINISAT_LOG}SAT\n-1 2 0\n"), &[true]),
        (&format!("SAT\n-1 2 0\n{MINISAT_LOG}"), &[true]),
        ("c a comment\r\ns SATISFIABLE\r\nv -1\r\nv 2 0\r\n", &[true]),
        ("s SATISFIABLE\nv -1 -2 0\ns SATISFIABLE\nv -1 2 0\ns SOLUTIONS 2\n", &[false, true]),
        ("s SATISFIABLE\nv -1 -2 0\ns SATISFIABLE\nv -1 2 0\ns UNSATISFIABLE\n", &[false, true]),
        ("s SATISFIABLE\nv -1 2 0\ns INDETERMINATE\n", &[true]),
    ];
    let study = one_door();
    for (output, expected) in cases {
        assert_eq!(bits(&study, output).as_deref(), Ok(expected), "{output}");
    }
}

#[test]
fn output_without_a_good_model_says_why_and_where() {
    let cases = [
        ("s UNSATISFIABLE\n", "the formula is unsatisfiable", Some(1)),
        ("c out of time\ns UNKNOWN\n", "the solver gave up", Some(2)),
        ("c a banner\nc UNKNOWN\n", "the solver gave up", Some(2)),
        ("INDET\n", "the solver gave up", Some(1)),
        (MINISAT_LOG, "did not print it", Some(8)),
        ("c nothing\n", "neither a model nor a solver's answer", None),
        ("p cnf 2 1\n-1 0\n", "found `p`", Some(1)),
        ("s SATISFIABLE\nv -1 x 0\n", "found `x`", Some(2)),
        ("[-1, 3]", "only 2 variables", Some(1)),
        ("v -1 2 0\nv 1 2 0\n", "do not satisfy", Some(2)),
        ("v -1 2 -2 0\n", "do not satisfy", Some(1)),
    ];
    for (output, message, line) in cases {
        let error = refusal(&one_door(), output);
        assert!(error.message().contains(message), "{output}: {error}");
        assert_eq!(error.span().map(|span| span.line), line, "{output}");
    }
    let constrained = one_door().given(&Query::bit(0, true));
    assert_eq!(refusal(&constrained, "v -1 0").message(), "the model gives variable 2 no value");
}
