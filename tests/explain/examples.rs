//! What is said of known levels.

use novikov::explain::{self, Diagram, Explanation};
use novikov::{CancelFlag, Error, Level, Limits, Program, Stop, Verdict};

use crate::{bundled, explained, families, parsed};

const LONGEST_TUTORIAL: usize = 25;

fn newcomb(program: Option<&str>) -> Explanation {
    let (level, program) = bundled("newcomb.toml", program);
    explained(&level, &program)
}

fn names_the_closed_branch(explanation: &Explanation) -> bool {
    let source = explanation.program.source();
    matches!(&explanation.needed[..], [only] if source[only.span.start as usize..].starts_with("ifClosed"))
}

#[test]
fn newcomb_is_explained_as_a_win_a_paradox_and_a_loss() {
    insta::assert_snapshot!("newcomb_win", explain::text(&newcomb(None)));
    insta::assert_snapshot!("newcomb_paradox", explain::text(&newcomb(Some("programs/newcomb-straight.robot"))));
    insta::assert_snapshot!("newcomb_loss", explain::text(&newcomb(Some("programs/newcomb-no-branch.robot"))));
    assert!(names_the_closed_branch(&newcomb(None)));
    assert!(explain::text(&newcomb(None)).lines().count() <= LONGEST_TUTORIAL);
}

#[test]
#[ignore = "needs Paradox Maze's levels in the folder NOVIKOV_GAME_LEVELS"]
fn the_newcomb_level_of_the_game_is_explained_in_a_few_lines() {
    let folder = std::env::var_os("NOVIKOV_GAME_LEVELS").expect("NOVIKOV_GAME_LEVELS is set");
    let cases = std::fs::read_to_string(std::path::Path::new(&folder).join("cases.jsonl")).unwrap();
    for line in cases.lines().rev().take(3) {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let (level, program) = parsed(case["level"].as_str().unwrap(), case["program"].as_str().unwrap());
        let explanation = explained(&level, &program);
        let text = explain::text(&explanation);
        assert_eq!(explanation.verdict.to_string(), case["verdict"]);
        assert!(text.lines().count() <= LONGEST_TUTORIAL, "{text}");
        assert_eq!(names_the_closed_branch(&explanation), explanation.verdict == Verdict::Win);
    }
}

#[test]
fn the_manual_quotes_what_is_said() {
    let manual = include_str!("../../docs/explanations.md").replace("\r\n", "\n");
    for program in [None, Some("programs/newcomb-straight.robot"), Some("programs/newcomb-no-branch.robot")] {
        assert!(manual.contains(&explain::text(&newcomb(program))), "{program:?}");
    }
}

#[test]
fn a_hidden_bit_that_picks_between_two_paradoxes_is_among_the_suppositions() {
    let level = "$R:9,|:0:--:-+,]:0,>:-5,+:0\n]:1,#,#,#,#\n>:-5,#,#,#,#\n+:1,#,#,#,#";
    let (level, program) = parsed(level, "look;\nifClosed { fd; }\nifOpen { rt; }\nfd; fd; fd;");
    let explanation = explained(&level, &program);
    assert_eq!((explanation.refutation.facts.len(), explanation.refutation.cases.len()), (2, 4));
    insta::assert_snapshot!(explain::text(&explanation));
}

#[test]
fn a_recording_that_no_timeline_bears_out_has_its_discrepancy() {
    let (level, program) = bundled("double-take.toml", Some("recordings/double-take-theft.json"));
    let explanation = explained(&level, &program);
    assert!(explanation.discrepancy.is_some() && !explanation.refutation.facts.is_empty());
    assert!(explain::text(&explanation).contains("not what the player saw"));
}

#[test]
fn explanations_survive_json() {
    for program in [None, Some("programs/newcomb-straight.robot"), Some("programs/newcomb-no-branch.robot")] {
        let explanation = newcomb(program);
        let json = serde_json::to_string(&explanation).unwrap();
        let read: Explanation = serde_json::from_str(&json).unwrap();
        assert_eq!((explain::text(&read), serde_json::to_string(&read).unwrap()), (explain::text(&explanation), json));
    }
}

#[test]
fn a_paradox_is_drawn_case_by_case() {
    let (level, program) = parsed("$R:4,]:0,>:-5,+:0,@", "repeat(4) { fd; }");
    let explanation = explained(&level, &program);
    insta::assert_snapshot!("dot", Diagram::of_explanation(&explanation).to_dot());
    insta::assert_snapshot!("mermaid", Diagram::of_explanation(&explanation).to_mermaid());
}

#[test]
fn a_thousand_loops_are_all_found() {
    let (level, program) = families::loops(1000).parse();
    let all_open = (0..1000).map(|signal| format!("signal({signal}, 103)")).collect::<Vec<_>>().join(" & ");
    let study = novikov::Study::new(&level, &program, &Limits::default()).unwrap();
    let mut listing = study.given(&novikov::Query::parse(&all_open).unwrap()).timelines(&Limits::default()).unwrap();
    let graph = explain::causal_graph(&listing.next().unwrap().unwrap(), &Limits::default()).unwrap();
    assert_eq!(explain::loops(&graph, &Limits::default()).unwrap().len(), 1000);
}

#[test]
fn a_long_life_and_a_long_chain_of_flips_need_no_deep_stack() {
    let level = Level::parse("$R:90001,/:0,\n#,#,[:0").unwrap();
    let explanation = explained(&level, &Program::parse("forever { fd; fd; rt; look; rt; fd; fd; rt; rt; }").unwrap());
    assert!(explanation.graph.node_count() > 50_000 && explanation.loops.is_empty());
    assert!(explain::text(&explanation).lines().count() <= LONGEST_TUTORIAL);
}

#[test]
fn a_limit_is_an_error_and_no_explanation() {
    let ((level, program), flag) = (families::liar(200).parse(), CancelFlag::new());
    let stop = |limits| explain::explain(&level, &program, &limits).map(drop);
    assert!(matches!(stop(Limits::default().with_budget(100_000)), Err(Error::Stopped(Stop::Budget { .. }))));
    flag.cancel();
    assert_eq!(stop(Limits::default().with_cancel(&flag)), Err(Error::Stopped(Stop::Cancelled)));
}

fn text_of(level: &str, program: &str) -> String {
    let (level, program) = parsed(level, program);
    explain::text(&explained(&level, &program))
}

#[test]
fn a_signal_that_was_on_earlier_is_not_said_never_to_have_been() {
    for (level, program) in
        [("$R:9,%,_:0,.,[:0,@", "grab; repeat(5) { fd; }"), ("$R:5,^:0,.,[:0,@,+:0", "repeat(4) { fd; }")]
    {
        let text = text_of(level, program);
        assert!(text.contains("nothing is holding signal 0 on") && !text.contains("by now"), "{text}");
    }
}

#[test]
fn a_hidden_bit_must_be_faced_only_where_no_run_can_contradict_itself() {
    assert!(text_of("@,|:0:--:++,$L:12", "fd; fd;").contains("No robot can change a hidden bit"));
    assert!(text_of("@,|:0:--:++,$L:12,]:0,>:-5,+:0", "fd; fd;").contains("hidden bit 0 is 1 contradict itself"));
}

#[test]
fn coming_back_to_a_timed_button_is_a_second_press() {
    let text = text_of("$R:12,~:0:6,.,[:0,@", "fd; fd; lt; lt; fd; lt; lt; fd; fd; fd;");
    assert!(text.contains("tick 5   the robot presses button 0 at (1, 0), until tick 12"), "{text}");
}
