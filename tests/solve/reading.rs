//! The programs that `solve` gives read well.

use novikov::solve::Options;
use novikov::{Level, Program};

use crate::{listed_cost, solve_within};

fn solved(level: &Level, options: Options) -> Program {
    let found = solve_within(level, &options, 32).unwrap().solution().unwrap().clone();
    assert_eq!(found.cost, listed_cost(level, &found.program));
    found.program
}

fn bare(program: &Program) -> String {
    Program::from_statements(&program.statements()).unwrap().source().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn time_is_passed_by_sleeping() {
    let level = Level::parse("rewinds = 1\nmap = '$R:20 (:7 @'").unwrap();
    assert_eq!(
        bare(&solved(&level, Options::default().without("going-back".parse().unwrap()))),
        "repeat(6) { sleep; } fd; fd;"
    );
}

#[test]
fn a_loop_does_not_cut_across_a_turn() {
    let level = Level::parse("$R:20,.,.\n#,#,.\n@,.,.").unwrap();
    assert_eq!(bare(&solved(&level, Options::default())), "fd; fd; rt; fd; fd; rt; fd; fd;");
}

#[test]
fn each_stretch_says_what_it_is_for() {
    let level = Level::parse("+:0,.,$L:20,[:0,@").unwrap();
    let text =
        "// step on the on toggle at (0, 0)\nfd;\nfd;\n// reach the target at (4, 0)\nrt;\nrt;\nrepeat(4) { fd; }\n";
    assert_eq!(solved(&level, Options::default()).source(), text);
}

#[test]
fn just_the_branch_that_never_runs_is_marked() {
    let level = Level::load("levels/newcomb.toml").unwrap();
    let program = solved(&level, Options::default());
    let marks: Vec<_> = program.source().lines().zip(1..).filter(|(line, _)| line.contains("never runs")).collect();
    let [(_, line)] = marks[..] else { panic!("{program}") };
    let timelines = crate::common::all_timelines(&level, &program);
    let mut steps = timelines.iter().flat_map(|timeline| timeline.robots()).flat_map(|robot| &robot.steps);
    assert!(steps.all(|step| step.span.is_none_or(|span| span.line != line + 1)), "{program}");
}

#[test]
fn a_branch_that_few_timelines_take_is_not_called_dead() {
    // Each of the doors has its own way round, so there are 256 timelines and no two forks are alike.
    let row = |faces: &str, link: &str| {
        (0..8).map(|bit| format!(".,|:{bit}:{faces},.,{}", format!("{link},").repeat(bit + 1))).collect::<String>()
    };
    let level = Level::parse(&format!("#,{}#\n$R:400,{}@", row("++:--", "#"), row("--:++", "."))).unwrap();
    let program = solved(&level, Options::default().hasty());
    assert!(program.source().contains("// look at the door") && !program.source().contains("never runs"), "{program}");
}
