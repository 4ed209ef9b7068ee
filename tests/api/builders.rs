//! Levels and programs made in code.

use insta::assert_snapshot;
use novikov::{Action, Face, Gate, Heading, Level, Limits, Program, Sight, Statement, Tile, Verdict};

const START: Tile = Tile::Start { heading: Heading::Right, energy: 9 };

#[test]
fn every_tile_has_its_text() {
    let face = |deadly, looks| Face { deadly, looks };
    for (text, tile) in [
        (".", Tile::Floor),
        ("$R:9", START),
        ("#", Tile::Wall),
        ("1", Tile::Lava),
        ("2", Tile::Hologram),
        ("@", Tile::Target),
        ("Q", Tile::Portal { letter: 'Q' }),
        ("q", Tile::Destination { letter: 'Q' }),
        ("(:5", Tile::OpeningTimedDoor { tick: 5 }),
        ("):-5", Tile::ClosingTimedDoor { tick: -5 }),
        ("*:+3", Tile::TimePortal { shift: 3 }),
        (">:4", Tile::TimeGate { tick: 4 }),
        ("^:1", Tile::Button { signal: 1 }),
        ("+:1", Tile::OnToggle { signal: 1 }),
        ("-:1", Tile::OffToggle { signal: 1 }),
        ("[:1", Tile::OpeningDoor { signal: 1 }),
        ("]:1", Tile::ClosingDoor { signal: 1 }),
        ("|:1:-+:+-", Tile::HiddenDoor { bit: 1, when_0: face(false, Sight::Closed), when_1: face(true, Sight::Open) }),
        ("%", Tile::Box),
        ("_:1", Tile::Plate { signal: 1 }),
        ("~:1:5", Tile::TimedButton { signal: 1, ticks: 5 }),
        ("/:1", Tile::Switch { signal: 1 }),
    ] {
        assert_eq!((text.parse::<Tile>().unwrap(), tile.to_string().as_str()), (tile, text));
    }
}

#[test]
fn a_built_level_equals_its_file() {
    let built = Level::builder([[START, Tile::Button { signal: 0 }, Tile::OpeningDoor { signal: 1 }, Tile::Target]])
        .title("Latch")
        .rewinds(2)
        .deadline(60)
        .initial_look(Sight::Closed)
        .solution("repeat(3) { fd; }")
        .gate(Gate::new(1, [0]).latching())
        .build()
        .unwrap();
    assert_snapshot!(built.to_toml(), @r#"
    format = 1
    title = "Latch"
    rewinds = 2
    deadline = 60
    initial_look = "closed"
    map = """
    $R:9 ^:0 [:1 @
    """
    solution = "repeat(3) { fd; }"

    [[gate]]
    signal = 1
    all = [0]
    latch = true
    "#);
    assert_eq!(Level::parse(&built.to_toml()).unwrap(), built);
    assert_snapshot!(built.to_csv().unwrap_err(), @r"
    error: CSV can't hold this level's rewinds, deadline, initial look, gates, solution
     |
     = help: keep it as TOML
    ");

    let program = Program::from_statements(&[Statement::Repeat(3, vec![Action::Forward.into()])]).unwrap();
    let verdict = |level: &Level| novikov::check(level, &program, &Limits::default()).unwrap().verdict;
    assert_eq!(verdict(&built), Verdict::Win);
    assert_eq!(verdict(&built.to_builder().deadline(2).build().unwrap()), Verdict::Lose);
}

#[test]
fn a_built_level_is_checked_as_a_file_is() {
    let builders = [
        Level::builder([[Tile::Target]]),
        Level::builder([vec![START, Tile::Floor], vec![Tile::Wall]]),
        Level::builder([[START, Tile::Portal { letter: 'a' }]]),
        Level::builder([[START, Tile::TimedButton { signal: 0, ticks: 0 }]]),
        Level::builder([[START]]).deadline(-1),
        Level::builder([[START]]).gate(Gate::new(1, [1])),
    ];
    assert_snapshot!(builders.map(|builder| builder.build().unwrap_err().message().to_owned()).join("\n"), @r"
    the level has no robot
    row 2 is 1 wide, but row 1 is 2 wide
    `a` in row 1, column 2: the letter must be from `A` to `Z`
    `~:0:0` in row 1, column 2: the length must be from 1 to the limit of 1000000000 ticks
    the deadline must be from 0 to the limit of 1000000000
    the gate for signal 1 is on a cycle of gates
    ");
}

#[test]
fn a_built_program_is_checked_as_a_text_is() {
    let statements =
        [Statement::Break, Statement::Call("f".into()), Statement::Define("a) { fd; } def(b".into(), vec![])];
    let messages = statements.map(|bad| Program::from_statements(&[bad]).unwrap_err().message().to_owned());
    assert_snapshot!(messages.join("\n"), @r"
    `break` is outside every loop
    no function is named `f`
    `a) { fd; } def(b` can't name a function
    ");
}
