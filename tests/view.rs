//! What the viewer is given to draw. `tests/browser` checks what it does with that.

mod common;

use std::time::Duration;

use common::generate::{cases, for_all};
use novikov::view::{Chart, Page, still};
use novikov::{Cell, Error, Heading, Level, Limits, Program, Sight, Stop, Tick, Timeline};
use serde_json::{Value, json};

#[path = "common/families.rs"]
mod families;

fn parse(level: &str, program: &str) -> (Level, Program) {
    (Level::parse(level).unwrap(), Program::parse(program).unwrap())
}

fn shipped(name: &str) -> (Level, Program) {
    let level = Level::load(format!("levels/{name}.toml")).unwrap();
    let program = Program::parse(level.solution().unwrap()).unwrap();
    (level, program)
}

fn witness((level, program): &(Level, Program)) -> Option<Timeline> {
    novikov::check(level, program, &Limits::default()).unwrap().witness
}

fn data((level, program): &(Level, Program)) -> Value {
    serde_json::to_value(Page::new(level, program, &Limits::default()).unwrap()).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn index(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

fn cell(value: &Value) -> Cell {
    serde_json::from_value(value.clone()).unwrap()
}

fn sprite_at(track: &Value, moment: usize) -> &str {
    list(track).iter().rfind(|change| index(&change[0]) <= moment).unwrap()[1].as_str().unwrap()
}

/// The robot, cell, heading, held box and ghostliness of each self at `moment`.
fn selves_at(run: &Value, moment: usize) -> Vec<(usize, Cell, Heading, bool, bool)> {
    let self_of = |leg: &Value| {
        let frames = Some(list(&leg["frames"])).filter(|frames| index(&frames[frames.len() - 1]["at"]) >= moment)?;
        let frame = frames.iter().rfind(|frame| index(&frame["at"]) <= moment)?;
        let is_ghost = leg["ghost_from"].as_u64().is_some_and(|from| from as usize <= moment);
        let heading = serde_json::from_value(frame["heading"].clone()).unwrap();
        Some((index(&leg["robot"]), cell(&frame["cell"]), heading, frame["holding"] == true, is_ghost))
    };
    list(&run["legs"]).iter().filter_map(self_of).collect()
}

fn opening(data: &Value) -> &Value {
    &data["runs"][index(&data["opening"])]
}

fn assert_shows_the_world(data: &Value, run: &Value, timeline: &Timeline) {
    let is_cut = list(&run["legs"]).iter().any(|leg| leg["exit"] == "cut");
    for (moment, tick) in list(&run["ticks"]).iter().enumerate() {
        let world = timeline.world_at(tick.as_str().unwrap().parse().unwrap());
        let expected: Vec<_> = world.selves.iter().map(|s| (s.robot, s.cell, s.heading, s.holding, s.ghost)).collect();
        let shown = selves_at(run, moment);
        if is_cut {
            let is_real = |one: &(usize, Cell, Heading, bool, bool)| {
                expected.iter().any(|real| (real.0, real.1) == (one.0, one.1))
            };
            assert!(shown.iter().all(is_real), "tick {tick}");
        } else {
            assert_eq!(shown, expected, "tick {tick}");
        }

        let boxes = list(&run["boxes"]).iter().filter(|place| sprite_at(&place[1], moment) == "box");
        assert_eq!(boxes.map(|place| cell(&place[0])).collect::<Vec<_>>(), world.boxes, "tick {tick}");
        for fixture in list(&data["board"]["fixtures"]).iter().filter(|fixture| !fixture["track"].is_null()) {
            let (at, sprite) = (cell(&fixture["cell"]), sprite_at(&run["tracks"][index(&fixture["track"])], moment));
            assert_eq!(sprite == "target-hit", world.targets_hit.contains(&at), "{at} at tick {tick}");
            if let Some(door) = world.doors.iter().find(|door| door.cell == at) {
                let is_plainly = |open, looks| (door.open, door.looks) == (Some(open), Some(looks));
                assert_eq!(sprite == "door-open", is_plainly(true, Sight::Open), "{at} at tick {tick}");
                assert_eq!(sprite == "door-shut", is_plainly(false, Sight::Closed), "{at} at tick {tick}");
            }
        }
    }
}

/// The script looks up every index and sprite without a check.
fn assert_hangs_together(data: &Value) {
    for run in list(&data["runs"]) {
        let legs = list(&run["legs"]);
        for (number, leg) in legs.iter().enumerate() {
            let moments: Vec<_> = list(&leg["frames"]).iter().map(|frame| index(&frame["at"])).collect();
            assert!(!moments.is_empty() && moments.is_sorted_by(|a, b| a < b), "{leg}");
            let goes_on = legs.get(number + 1).is_some_and(|next| next["robot"] == leg["robot"]);
            assert_eq!(goes_on, leg["exit"] == "jump" || leg["exit"] == "cut");
        }
        for change in list(&run["tracks"]).iter().flat_map(list) {
            let id = format!("id=\"nv-{}\"", change[1].as_str().unwrap());
            assert!(data["markup"].as_str().unwrap().contains(&id), "no sprite has {id}");
        }
        if let Some(contradiction) = run["contradiction"].as_object() {
            let frames = list(&legs[index(&contradiction["leg"])]["frames"]);
            let moments = index(&frames[0]["at"])..=index(&frames[frames.len() - 1]["at"]);
            assert!(moments.contains(&index(&contradiction["plain_at"])));
        }
    }
}

/// The runs that are called "Timeline n", each with its n.
fn numbered(data: &Value) -> Vec<(usize, &Value)> {
    let number = |run: &Value| run["label"].as_str()?.strip_prefix("Timeline ")?.parse().ok();
    list(&data["runs"]).iter().filter_map(|run| Some((number(run)?, run))).collect()
}

fn numbers(data: &Value) -> Vec<usize> {
    numbered(data).iter().map(|&(number, _)| number).collect()
}

fn assert_numbered_as_listed(data: &Value, (level, program): &(Level, Program)) {
    let shown = numbered(data);
    let all = novikov::timelines(level, program, &Limits::default()).unwrap();
    let listed: Vec<_> = all.take(shown.last().unwrap().0).map(Result::unwrap).collect();
    let mut accounts = std::collections::BTreeSet::new();
    for &(number, run) in &shown {
        let timeline = &listed[number - 1];
        assert_shows_the_world(data, run, timeline);
        assert!(run["story"].as_str().unwrap().contains(&novikov::render::summary(timeline)));
        assert_eq!(run["failure"].is_null(), timeline.is_won());
        assert_eq!(run["graph"]["failure"].is_null(), timeline.is_won());
        if !timeline.is_won() {
            let node = &run["graph"]["nodes"][index(&run["graph"]["failure"])];
            assert_eq!(node["tone"], "failure");
            assert!(node["span"].is_object() || node["leg"].is_number() || node["cell"] == run["failure"]["cell"]);
        }
        let differences: Vec<_> = list(&run["differences"]).iter().map(|one| one["text"].to_string()).collect();
        assert!(accounts.insert(differences), "timeline {number} has the account of another");
    }
}

fn check_page(case: &(Level, Program)) {
    let data = data(case);
    assert_hangs_together(&data);
    if let Some(timeline) = witness(case) {
        assert_shows_the_world(&data, opening(&data), &timeline);
        assert_numbered_as_listed(&data, case);
        assert!(still(&timeline, &Limits::default()).unwrap().ends_with("</svg>\n"));
    }
}

#[test]
fn every_shipped_level_is_shown_as_the_world_is() {
    let paths = std::fs::read_dir("levels").unwrap().map(|entry| entry.unwrap().path());
    let levels: Vec<_> = paths.filter(|path| path.extension().is_some_and(|extension| extension == "toml")).collect();
    assert!(!levels.is_empty());
    for path in levels {
        check_page(&shipped(path.file_stem().unwrap().to_str().unwrap()));
    }
}

#[test]
fn random_cases_are_shown_as_the_world_is() {
    for_all(400, cases(), |case| check_page(&(case.level, case.program)));
}

#[test]
fn long_waits_and_far_jumps_take_few_moments() {
    for (level, program, last_tick) in [
        ("$R:2,>:1000000000,@", "fd; fd;", 1_000_000_001),
        ("$R:1000000,@", "fd;", 1_000_000),
        ("$R:1000000000,*:+1000000000", "fd;", 1_000_000_001_000_000_000),
        ("$R:1000,>:0", "fd;", 1),
    ] {
        let case = parse(level, program);
        let data = data(&case);
        let ticks = list(&data["runs"][0]["ticks"]);
        assert!(ticks.len() < 12 && list(&data["runs"][0]["legs"]).len() < 8, "{level}");
        assert_eq!(ticks.last().unwrap().as_str().unwrap().parse::<Tick>(), Ok(last_tick));
        check_page(&case);
    }
}

#[test]
fn a_long_life_keeps_its_end_and_says_what_is_left_out() {
    let data = data(&parse("$R:200000", "repeat(100000) { lt; } fd;"));
    let [start, end] = list(&data["runs"][0]["legs"]) else { panic!("expected one cut") };
    let shown = list(&start["frames"]).len() - 1 + list(&end["frames"]).len();
    assert_eq!(start["exit_text"], format!("takes {} steps that are not shown", 100_001 - shown));
    assert_eq!(end["exit"], "harm");
}

#[test]
fn a_list_of_timelines_says_whether_it_is_complete() {
    let timelines = |data: &Value| {
        list(&data["runs"]).iter().filter(|run| run["label"].as_str().unwrap().starts_with("Timeline")).count()
    };
    let all = data(&families::forks(3).parse());
    assert_eq!((timelines(&all), &all["notes"]), (8, &json!([])));
    let some = data(&families::loops(1000).parse());
    assert_eq!(timelines(&some), 8);
    assert!(some["notes"][0].as_str().unwrap().contains("not complete"));
}

fn chosen((level, program): &(Level, Program), numbers: &[usize]) -> Result<Value, Error> {
    let page = Page::with_timelines(level, program, numbers.iter().copied(), &Limits::default())?;
    Ok(serde_json::to_value(page).unwrap())
}

#[test]
fn the_witness_keeps_its_number_wherever_it_is_in_the_list() {
    let doors: String = (0..5).map(|bit| format!("|:{bit}:--:-+,")).collect();
    let mut seen = std::collections::BTreeSet::new();
    for last in ["--:+-", "+-:--"] {
        for spoiler in ["ifOpen", "ifClosed"] {
            let program = format!("repeat(4) {{ look; fd; }} look; {spoiler} {{ fd; fd; stop; }} stop;");
            let case = parse(&format!("$R:20,{doors}|:9:{last}"), &program);
            let data = data(&case);
            let lost = witness(&case).unwrap();
            let mut all = novikov::timelines(&case.0, &case.1, &Limits::default()).unwrap();
            let number = all.position(|timeline| timeline.unwrap() == lost).unwrap() + 1;
            assert_eq!(opening(&data)["label"], format!("Timeline {number}"));
            assert_numbered_as_listed(&data, &case);
            seen.insert(number);
        }
    }
    assert!(seen.last() > Some(&1), "no case has its witness further down");
}

#[test]
fn the_reader_chooses_the_timelines() {
    let case = families::forks(5).parse();
    let data = chosen(&case, &[20, 9, 32, 40]).unwrap();
    assert!([9, 20, 32].iter().all(|number| numbers(&data).contains(number)) && numbers(&data).len() <= 4);
    assert_eq!(opening(&data)["label"], "Timeline 9");
    assert_eq!(
        data["notes"],
        json!(["The list is not complete: there are 32 timelines.", "There is no timeline 40: the last is 32."])
    );
    assert_numbered_as_listed(&data, &case);
    assert!(matches!(chosen(&case, &[0]), Err(Error::Input(_))));
    assert!(matches!(Page::with_timelines(&case.0, &case.1, 1.., &Limits::default()), Err(Error::Input(_))));
}

#[test]
fn timelines_that_end_alike_are_told_apart() {
    let data = data(&parse("$R:9,[:0,>:-5,+:0,@", "repeat(4) { fd; }"));
    let mut told: Vec<_> = numbered(&data)
        .iter()
        .map(|(number, run)| {
            let [difference] = list(&run["differences"]) else { panic!("one difference") };
            assert_eq!(run["ticks"][index(&difference["at"])], "1");
            let fact =
                difference["text"].as_str().unwrap().strip_prefix(&format!("Unlike in timeline {}, ", 3 - number));
            (run["outcome"].as_str().unwrap(), fact.unwrap())
        })
        .collect();
    told.sort_unstable();
    assert_eq!(told, [("lost", "door 0 is closed at tick 1."), ("won", "door 0 is open at tick 1.")]);
}

#[test]
fn a_fault_is_where_the_robot_stands_and_on_its_own_line() {
    let data = data(&parse("$R:9,,,,@", "fd;\nfd;\nfun(a);\ndef(a){fd;}"));
    let run = opening(&data);
    assert_eq!((&run["legs"][0]["end"], &run["legs"][0]["fault"]["line"]), (&json!([2.0, 0.0]), &json!(3)));
    assert_eq!(run["failure"], json!({ "at": 2, "leg": 0, "cell": { "x": 2, "y": 0 } }));
}

#[test]
fn the_robot_that_fails_is_shown_however_many_come_before_it() {
    let data = data(&parse(&format!("{}$R:1,1", "$R:1,@\n".repeat(600)), "fd;"));
    let run = opening(&data);
    assert_eq!(run["legs"][index(&run["failure"]["leg"])]["name"], "robot 600");
    assert_eq!((list(&run["legs"]).len(), &run["robots_left_out"]), (500, &json!(101)));
}

#[test]
fn a_graph_that_is_cut_keeps_the_crash_of_the_headline() {
    // Robot 0 has more events than a graph has room for, and crashes last.
    let data = data(&parse(&format!("$R:400,{}#\n$R:400,,,1", "^:0,".repeat(300)), "forever { fd; }"));
    let graph = &opening(&data)["graph"];
    assert!(data["reason"].as_str().unwrap().contains("robot 1 walks into lava at (3, 1)"));
    assert!(index(&graph["left_out"]) > 0);
    assert_eq!(graph["nodes"][index(&graph["failure"])]["text"], "falls into the lava at (3, 1)");
}

#[test]
fn a_missed_target_is_at_the_end_of_the_robot_that_ends_nearest() {
    let data = data(&parse("$R:9,,,,\n$R:2,,,@", "fd;"));
    let (run, failure) = (opening(&data), &opening(&data)["failure"]);
    assert_eq!((&run["ticks"][index(&failure["at"])], cell(&failure["cell"])), (&json!("2"), Cell::new(3, 1)));
    assert_eq!(run["legs"][index(&failure["leg"])]["name"], "robot 1");
}

#[test]
fn a_chart_says_what_works_what() {
    let text = "map = '$R:9 ^:0 +:1 [:2 ]:1 [:7 A a a'\n[[gate]]\nsignal = 2\nall = [0]\nnone = [1]";
    let chart = serde_json::to_value(Chart::new(&Level::parse(text).unwrap(), &Limits::default()).unwrap()).unwrap();
    let told: Vec<_> = list(&chart["connections"]).iter().map(|one| one["text"].as_str().unwrap()).collect();
    let expected = [
        "on toggle 1 at (2, 0) works closing door ¬1 at (4, 0)",
        "button 0 at (1, 0) and on toggle 1 at (2, 0) work door 2 at (3, 0), by way of a gate",
        "nothing works door 7 at (5, 0)",
        "portal A at (6, 0) leads to destination a at (7, 0) and destination a at (8, 0)",
    ];
    assert_eq!(told, expected);
}

#[test]
fn a_case_shows_the_door_as_supposed_and_the_toggle_as_caused() {
    let data = data(&parse("$R:9,]:0,>:-5,+:0,@", "repeat(4) { fd; }"));
    let run = list(&data["runs"])
        .iter()
        .find(|run| run["story"].as_str().unwrap().ends_with("door 0 is open at tick 1."))
        .unwrap();
    let moment = index(&run["contradiction"]["at"]);
    assert_eq!((&run["ticks"][moment], cell(&run["contradiction"]["cell"])), (&json!("1"), Cell::new(1, 0)));
    assert_eq!([0, 1].map(|track| sprite_at(&run["tracks"][track], moment)), ["door-open", "set-on"]);
}

#[test]
fn text_from_files_is_never_markup() {
    let nasty = "</script><!--<b>&";
    let case = parse(&format!("title = \"{nasty}\"\nmap = \"$R:1 @\""), &format!("fd; // {nasty}"));
    let html = Page::new(&case.0, &case.1, &Limits::default()).unwrap().to_html();
    assert_eq!((html.matches("</script").count(), html.matches("<b>").count()), (2, 0));
    assert!(
        still(&witness(&case).unwrap(), &Limits::default()).unwrap().contains("&lt;/script&gt;&lt;!--&lt;b&gt;&amp;")
    );
}

#[test]
fn limits_stop_both_pictures() {
    let (case, limits) = (shipped("newcomb"), Limits::default().with_timeout(Duration::ZERO));
    assert!(matches!(Page::new(&case.0, &case.1, &limits), Err(Error::Stopped(Stop::Timeout { .. }))));
    assert_eq!(still(&witness(&case).unwrap(), &limits), Err(Error::Stopped(Stop::TIMEOUT)));
}

#[test]
fn the_picture_in_the_readme_is_current() {
    let drawn = still(&witness(&shipped("newcomb")).unwrap(), &Limits::default()).unwrap();
    let stored = std::fs::read_to_string("docs/newcomb.svg").unwrap();
    assert!(stored.lines().eq(drawn.lines()), "run `novikov view levels/newcomb.toml --output docs/newcomb.svg`");
}

#[cfg(feature = "cli")]
#[test]
fn the_command_writes_by_extension_and_leaves_nothing_when_it_fails() {
    let folder = tempfile::tempdir().unwrap();
    let view = |name: &str, more: &[&str]| {
        let path = folder.path().join(name);
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_novikov"));
        let output = command.args(["view", "levels/newcomb.toml"]).args(more).arg("--output").arg(&path).output();
        (output.unwrap().status.code().unwrap(), std::fs::read_to_string(path).ok().map(|text| text[..4].to_owned()))
    };
    let paradox = ["levels/programs/newcomb-straight.robot"];
    assert_eq!(view("win.HTML", &[]), (0, Some("<!do".into())));
    assert_eq!(view("win.svg", &[]), (0, Some("<svg".into())));
    assert_eq!(view("paradox.html", &paradox), (0, Some("<!do".into())));
    assert_eq!(view("paradox.svg", &paradox), (2, None));
    assert_eq!(view("some.html", &["--timelines", "1,3-5"]), (0, Some("<!do".into())));
    for numbers in ["0", "5-3", "x", "1-65"] {
        assert_eq!(view("none.html", &["--timelines", numbers]), (2, None), "{numbers}");
    }
    assert_eq!(view("some.svg", &["--timelines", "1"]), (2, None));
    assert_eq!(view("level.toml", &[]), (2, None));
    assert_eq!(view("missing/page.html", &[]), (2, None));
    assert_eq!(view("late.html", &["--timeout", "0"]), (3, None));
}

fn recorded(level: &str, recording: &str) -> Value {
    let data = data(&(Level::load(level).unwrap(), Program::load(recording).unwrap()));
    assert_hangs_together(&data);
    data
}

#[test]
fn an_inconsistent_recording_is_played_as_it_was_lived_with_its_debts() {
    let data = recorded("levels/double-take.toml", "levels/recordings/double-take-theft.json");
    let run = &data["runs"][0];
    assert_eq!([&data["verdict"], &run["label"]], ["paradox", "As lived"]);
    let [debt] = list(&run["debts"]) else { panic!("one debt") };
    assert_eq!(
        (cell(&debt["cell"]), &debt["read"]["leg"], &debt["spoiled"]["leg"]),
        (Cell::new(0, 1), &json!(0), &json!(1))
    );
    assert!(debt["spoiled"]["text"].as_str().unwrap().contains("`grab` of self 2"));
    let holding = selves_at(run, index(&debt["read"]["at"]));
    assert!(holding[0].3, "the ghost gets the box, as it did");
    assert_eq!(run["legs"][1]["exit_text"], "is played no further");
}

#[test]
fn a_recording_that_is_no_game_says_so() {
    let walk = r#"{"tick_length": 1, "actions": [{"time": 0, "action": "fd", "cell": {"x": 5, "y": 5}}]}"#;
    let crowded = data(&parse("$R:3,,$L:3", walk));
    assert!(crowded["notes"][0].as_str().unwrap().contains("2 starts"), "{}", crowded["notes"]);
    let astray = data(&parse("$R:3,,@", walk));
    assert!(astray["runs"][0]["story"].as_str().unwrap().contains("actions[0] can't turn out as logged"));
}

#[test]
fn a_recording_is_lived_without_a_crash_that_it_does_not_log() {
    let lived = |after_the_look: &str| {
        let actions = ["fd", "look"].into_iter().chain(after_the_look.split(' ')).enumerate();
        let entry = |(time, action)| match action {
            "look" => json!({ "time": time, "action": action, "saw": "open" }),
            _ => json!({ "time": time, "action": action }),
        };
        let log = json!({ "tick_length": 1, "actions": actions.map(entry).collect::<Vec<_>>() });
        data(&(shipped("newcomb").0, Program::parse(&log.to_string()).unwrap()))["runs"][0].take()
    };
    for (walk, end) in [("fd fd fd fd", [5.0, 2.0]), ("fd", [2.0, 2.0])] {
        let run = lived(walk);
        assert_eq!((&run["legs"][0]["end"], &run["legs"][0]["exit"]), (&json!(end), &json!("end")));
        assert_eq!(run["story"], "The recording as it was lived. It has 2 debts.");
    }
    let into_a_wall = lived("lt fd fd fd");
    assert!(into_a_wall["story"].as_str().unwrap().contains("but for its last 2 actions"), "{into_a_wall}");
}
