//! Messages call a signal by the name that its level gives it.

use insta::assert_snapshot;
use novikov::explain::{self, Diagram, Question};
use novikov::view::Page;
use novikov::{Cell, Level, Limits, render};

use crate::{check, load, only};

const VAULT: &str = "bumps = true\nmap = '$R:4 +:0 ^:1 [:24 @'\nnames = { 0 = 'power', 1 = 'alarm', 24 = 'vault' }
                     gate = [{ signal = 24, all = [0], none = [1] }]";

#[test]
fn in_an_explanation() {
    let (level, program) = load(VAULT, "repeat(4) { fd; }");
    assert_snapshot!(explain::text(&explain::explain(&level, &program, &Limits::default()).unwrap()), @r"
    lose: there is a timeline in which the target at (4, 0) is never reached: the robot runs out of energy

    This is what leads to it:
      tick 2  the robot is at (2, 0), the nearest that anyone comes to the target at (4, 0)  line 1 | repeat(4) { fd; }
      tick 3  the alarm signal is on
      tick 3  so, by a gate, the vault door is closed
      tick 3  so the robot bumps into the vault door at (3, 0)                               line 1 | repeat(4) { fd; }
      tick 3  it presses the alarm button at (2, 0)                                          line 1 | repeat(4) { fd; }
      tick 4  the alarm signal is on
      tick 4  so, by a gate, the vault door is closed
      tick 4  so the robot bumps into the vault door at (3, 0)                               line 1 | repeat(4) { fd; }
      tick 4  it presses the alarm button at (2, 0)                                          line 1 | repeat(4) { fd; }
      tick 4  it runs out of energy at (2, 0)
              so nobody reaches the target at (4, 0)

    In another timeline the vault door is open at tick 3, and that one is won.
    But this one is just as consistent, and a program wins only if every timeline is won.
    ");
}

#[test]
fn in_the_answer_to_a_question() {
    let timeline = only(VAULT, "fd;");
    let why = explain::why(&timeline, Question::Door(Cell::new(3, 0)), 2, &Limits::default()).unwrap();
    assert_snapshot!(explain::why_text(&timeline, &why), @r"
    The vault door at (3, 0) is open at tick 2:
      tick 1  the robot steps on the on toggle of the power signal at (1, 0)  line 1 | fd;
      tick 1  so the power signal is turned on
      tick 2  so the power signal is on
      tick 2  nobody is pressing the alarm button
      tick 2  so the alarm signal is off
      tick 2  so, by a gate, the vault door is open
    ");
    assert!(Diagram::of_why(&why).named_by(timeline.level()).to_dot().contains("the vault signal is on"));
}

#[test]
fn in_what_a_recording_gets_wrong() {
    let log = r#"{"tick_length": 1, "actions": [{"time": 0, "action": "look", "saw": "open"}]}"#;
    let reason = render::reason(&check("map = '$R:1 [:3 ^:3'\nnames.3 = 'vault'", log));
    assert!(reason.contains("the vault signal is off at tick 1"), "{reason}");
}

#[test]
fn in_warnings() {
    let warnings = Level::parse("map = '$R:1 [:3 @'\nnames = { 3 = 'vault', 4 = 'alarm' }").unwrap().warnings();
    assert_eq!(
        warnings.iter().map(|warning| warning.message()).collect::<Vec<_>>(),
        [
            "`[:3` in row 1, column 2 depends on the vault signal, which nothing turns on",
            "the name of signal 4 is never used: no cell or gate has that signal",
        ]
    );
}

#[test]
fn a_name_stays_text_in_a_diagram_and_a_page() {
    let (level, program) = load("bumps = true\nmap = '$R:2 ^:0 [:0 @'\nnames.0 = '</script><b>\"&\\'", "fd; fd;");
    let explanation = explain::explain(&level, &program, &Limits::default()).unwrap();
    let diagram = Diagram::of_explanation(&explanation);
    assert!(diagram.to_dot().contains(r#"bumps into the </script><b>\"&amp;\\ door"#));
    assert!(diagram.to_mermaid().contains("bumps into the #60;#47;script#62;#60;b#62;#34;#38;#92; door"));
    assert!(!diagram.to_mermaid().contains("<b>"));
    let html = Page::new(&level, &program, &Limits::default()).unwrap().to_html();
    assert!(html.contains("open while the &lt;/script&gt;") || html.contains(r"open while the \u0026lt;/script"));
    assert!(!html.contains("</script><b>"));
}
