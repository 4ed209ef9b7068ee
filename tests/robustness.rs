//! Limits, hostile inputs, and files as people save them.

mod common;
#[path = "common/families.rs"]
mod families;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use novikov::{
    CancelFlag, Cell, Diagnostic, Ending, Error, Idle, Level, Limits, Phase, Program, Report, Statement, Stop, Study,
    Tile, Verdict,
};

fn try_check(level: &str, program: &str, limits: &Limits) -> Result<Report, Error> {
    novikov::check(&level.parse()?, &program.parse()?, limits)
}

/// The verdict, within a budget that only a solver that does no needless work can keep.
fn verdict_within(mebibytes: usize, level: &str, program: &str) -> Verdict {
    try_check(level, program, &Limits::default().with_budget(mebibytes << 20)).unwrap().verdict
}

fn refusal(level: &str, program: &str) -> String {
    match try_check(level, program, &Limits::default()) {
        Err(Error::Input(error)) => error.to_string(),
        other => panic!("not refused: {other:?}"),
    }
}

#[test]
fn recursion_900000_deep() {
    assert_eq!(verdict_within(600, "$R:900001,@", "def(f) { look; fun(f); lt; } fd; fun(f);"), Verdict::Win);
}

#[test]
fn nesting_is_read_up_to_its_limit_and_refused_beyond() {
    let nested = |depth| "repeat(1){".repeat(depth) + "fd" + &"}".repeat(depth);
    assert_eq!(verdict_within(1, "$R:1,@", &nested(256)), Verdict::Win);
    let deepest = Program::parse(&nested(256)).unwrap();
    assert_eq!((deepest.warnings().len(), deepest.formatted().lines().count()), (0, 511));
    assert!(refusal("$R:1,@", &nested(257)).contains("limit of 256"));
    assert!(refusal("$R:1,@", &"forever{".repeat(200_000)).contains("limit of 256"));
    assert!(refusal("$R:1,@", &"{".repeat(200_000)).contains("expected a statement"));
    let built = (0..257).fold(Vec::new(), |body, _| vec![Statement::Forever(body)]);
    assert!(Program::from_statements(&built).unwrap_err().message().contains("limit of 256"));
}

#[test]
fn huge_loops_round_nothing_end() {
    for body in ["", "ifClosed{lt;}", "def(f){} def(f){lt;}", "continue;"] {
        let program = "repeat(999999999){".repeat(200) + body + &"}".repeat(200) + "fd;";
        assert_eq!(verdict_within(1, "$R:1,@", &program), Verdict::Win, "{body}");
    }
}

#[test]
fn huge_loops_that_swap_definitions_end_with_the_right_one() {
    let swap =
        "def(even){ def(go){fd;} def(swap){fun(odd);} } def(odd){ def(go){lt;} def(swap){fun(even);} } fun(even);";
    let after = |laps: u32| verdict_within(1, "$R:1,@", &format!("{swap} repeat({laps}){{ fun(swap); }} fun(go);"));
    assert_eq!((after(999_999_998), after(999_999_999)), (Verdict::Win, Verdict::Lose));
}

#[test]
fn sixty_functions_that_each_call_the_next_twice_end() {
    let chain: String = (0..60).map(|number| format!("def(f{number}){{fun(f{0});fun(f{0});}}", number + 1)).collect();
    assert_eq!(verdict_within(1, "$R:1,@", &format!("{chain} def(f60){{}} fun(f0); fd;")), Verdict::Win);
    let endless =
        try_check("$R:1,@", &format!("{chain} def(f60){{}} forever{{fun(f0);}} fd;"), &Limits::default()).unwrap();
    assert_eq!(endless.witness.unwrap().robots()[0].idle, Some(Idle::Stalled));
}

#[test]
fn a_portal_that_doubles_the_robot_each_tick() {
    assert_eq!(verdict_within(64, "$R:10000,A\na,A\na,A", "forever { fd; }"), Verdict::Win);
    // These copies remember their way in their stacks, so none merge.
    let diverging = "def(f) { fd; lt; look; rt; ifOpen { fun(f); lt; } ifClosed { fun(f); rt; } } fun(f);";
    let stopped = try_check("a,A\na,A\n$R:10000,A", diverging, &Limits::default().with_budget(8 << 20));
    assert_eq!(common::limit_of(stopped.err()), Some(Stop::budget(8 << 20)));
}

#[test]
fn an_idle_robot_costs_next_to_nothing() {
    let tiles = [
        "",
        "^:0",
        "+:0",
        "~:0:1000000000",
        "*:-1000000000",
        "*:+1000000000",
        ">:-1000000000",
        "]:1",
        "|:0:--:-+",
        "_:0",
    ];
    for tile in tiles {
        assert_eq!(verdict_within(1, &format!("$R:1000000000,@,{tile},%\n[:0"), "fd; fd;"), Verdict::Win, "{tile}");
    }
    let crushed = try_check("$R:1000000000,):999999999", "fd;", &Limits::default()).unwrap().witness.unwrap();
    let robot = &crushed.robots()[0];
    assert!(matches!(robot.ending, Ending::Crashed { .. }));
    assert_eq!(robot.steps.last().unwrap().tick, 999_999_999);
}

#[test]
fn families_that_defeat_naive_unrolling_stay_small() {
    let cases = [
        (families::one_bit_maze(1000), 16),
        (families::crowd(50, 20), 32),
        (families::ring(1000), 16),
        (families::forks(100), 64),
    ];
    for (case, mebibytes) in cases {
        assert_eq!(verdict_within(mebibytes, &case.level, &case.program), Verdict::Win);
    }
    let warehouse = Level::from_toml(include_str!("../benches/data/warehouse.toml")).unwrap();
    assert_eq!(verdict_within(16, &warehouse.to_toml(), warehouse.solution().unwrap()), Verdict::Win);
}

#[test]
fn numbers_that_overflow_are_refused_by_name() {
    let huge = "9".repeat(30);
    for cell in ["$R:", "(:", "):-", "*:-", ">:", "[:", "~:0:"] {
        assert!(refusal(&format!("$R:1,{cell}{huge}"), "").contains("too large"), "{cell}");
    }
    for cell in ["$R:1000000001", "*:-1000000001", ">:1000000001", "~:0:1000000001"] {
        assert!(refusal(&format!("$R:1,{cell}"), "").contains("1000000000"), "{cell}");
    }
    assert!(refusal("$R:1", &format!("repeat({huge}){{}}")).contains("limit of 4294967295"));
    assert!(refusal("deadline = 1000000001\nmap = '$R:1'", "").contains("limit of 1000000000"));
    assert!(
        refusal("$R:1", r#"{"tick_length": 1e-300, "actions": [{"time": 1e300, "action": "fd"}]}"#).contains("limit")
    );
}

#[test]
fn a_million_cells_are_read_and_oversized_inputs_are_refused() {
    let row = ",".repeat(999) + "\n";
    assert_eq!(verdict_within(1, &format!("$R:1,@\n{}", row.repeat(999)), "fd;"), Verdict::Win);
    assert!(
        refusal(&format!("$R:1{}\n{}", ",".repeat(100_000), "0\n".repeat(100_000)), "")
            .contains("limit of 4000000 cells")
    );
    assert_eq!(verdict_within(1, "$R:1,@", &format!("fd; //{}", "x".repeat(16 << 20))), Verdict::Win);
    assert!(
        refusal(&format!("map = '$R:1'\n{}", "a.b.c.d.e.f.g.h = 1\n".repeat(100_000)), "").contains("limit of 500000")
    );
    assert!(Program::read(std::io::repeat(b' ')).unwrap_err().message().contains("limit of 20 MiB"));
}

#[test]
fn serde_gets_the_checks_of_a_file() {
    let level = |json: &str| serde_json::from_str::<Level>(json).unwrap_err().to_string();
    assert!(level(r#"{"map": "$R:1000000001"}"#).contains("limit"));
    assert!(level(r#"{"map": "$R:1", "gate": [{"signal": 0, "all": [0]}]}"#).contains("cycle"));
    assert!(level(r#"{"format": 3, "map": "$R:1"}"#).contains("newer"));
    assert!(serde_json::from_str::<Program>(r#""break;""#).unwrap_err().to_string().contains("outside every loop"));
    assert!(serde_json::from_str::<Program>(r#"{"tick_length": 0, "actions": []}"#).is_err());
}

#[test]
fn every_entry_point_obeys_a_raised_flag_and_a_spent_time_out() {
    let (level, program) = families::loops(3).parse();
    let study = Study::new(&level, &program, &Limits::default()).unwrap();
    let witness = study.check(&Limits::default()).unwrap().witness.unwrap();
    let (query, flag) = ("crash".parse().unwrap(), CancelFlag::new());
    flag.cancel();
    for (limits, stop) in [
        (Limits::default().with_cancel(&flag), Stop::Cancelled),
        (Limits::default().with_timeout(Duration::ZERO), Stop::TIMEOUT),
    ] {
        let errors = [
            novikov::check(&level, &program, &limits).err(),
            novikov::timelines(&level, &program, &limits).err(),
            novikov::replay(&level, &program, &witness, &limits).err(),
            Study::new(&level, &program, &limits).err(),
            study.check(&limits).err(),
            study.always(&query, &limits).err(),
            study.count(&limits).err(),
            study.consequences(&limits).err(),
            study.samples(0, &limits).err(),
            study.dimacs(&limits).err(),
            study.proof(&limits).err(),
            study.timelines(&limits).unwrap().next().unwrap().err(),
        ];
        for (number, error) in errors.into_iter().enumerate() {
            assert_eq!(common::limit_of(error), Some(stop.clone()), "entry point {number}");
        }
    }
}

#[test]
fn a_sat_call_is_interrupted() {
    // varisat would take hours on this. The flag goes up only once the search is well under way.
    let (level, program) = families::clauses(500).parse();
    let (flag, reports) = (CancelFlag::new(), Arc::new(Mutex::new(0)));
    let limits = Limits::default().with_cancel(&flag).with_progress(move |progress| {
        let mut reports = reports.lock().unwrap();
        *reports += usize::from(progress.phase == Phase::Solving);
        if *reports == 5 {
            flag.cancel();
        }
    });
    assert_eq!(novikov::check(&level, &program, &limits), Err(Error::Stopped(Stop::Cancelled)));
}

#[test]
fn a_cancelled_list_ends_in_an_error() {
    let ((level, program), flag) = (families::loops(30).parse(), CancelFlag::new());
    let mut list = novikov::timelines(&level, &program, &Limits::default().with_cancel(&flag)).unwrap();
    assert_eq!(list.by_ref().take(10).filter(Result::is_ok).count(), 10);
    flag.cancel();
    assert_eq!(list.collect::<Vec<_>>(), [Err(Error::Stopped(Stop::Cancelled))]);
}

fn load_level(bytes: impl AsRef<[u8]>) -> Result<Level, Diagnostic> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.csv");
    std::fs::write(&path, bytes).unwrap();
    Level::load(path)
}

fn encodings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let wide = [utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes)];
    wide.into_iter()
        .chain([marked.clone(), text.replace('\n', "\r\n"), text.replace('\n', "\r")].map(String::into_bytes))
        .collect()
}

#[test]
fn a_level_reads_the_same_however_it_was_saved() {
    let clean = "0,0,0,0\n$R:10,[:1,,\n,,,\n*:-2,+:1,|:0:--:++,@\n";
    let each_cell = |wrap: fn(&str) -> String| -> String {
        clean.lines().map(|line| line.split(',').map(wrap).collect::<Vec<_>>().join(",") + "\n").collect()
    };
    let variants = [
        clean.replace(',', ";"),
        clean.replace(',', "\t"),
        each_cell(|cell| format!("\"{cell}\"")),
        each_cell(|cell| format!(" {cell}\u{a0} ")),
        each_cell(|cell| format!(" \"{cell}\" ")),
        format!("\n \n{clean}\n\n"),
        format!("Table 1\n{clean}"),
        format!("Table 1,,,\n{clean}"),
        format!("\"Doors, and more\"\n\n{clean}"),
        format!("Doors, and more\n{}", clean.replace(',', ";")),
        format!("sep=;\n{}", clean.replace(',', ";")),
        clean.replace(",,,\n", "\n").replace(",,\n", "\n"),
        clean.replace("$R", "$r"),
        clean.trim_end().into(),
    ];
    let tiles = |level: Level| level.rows().map(<[Tile]>::to_vec).collect::<Vec<_>>();
    let expected = tiles(load_level(clean).unwrap());
    assert_eq!((expected.len(), expected[3][3]), (4, Tile::Target));
    for bytes in variants.map(String::into_bytes).into_iter().chain(encodings(clean)) {
        assert_eq!(tiles(load_level(&bytes).unwrap()), expected, "{:?}", String::from_utf8_lossy(&bytes));
    }
    let titled = load_level(format!("Table 1\n{clean}")).unwrap();
    assert_eq!((titled.title(), titled.tile(Cell::new(0, 0))), (Some("Table 1"), Tile::Wall));
    assert!(titled.warnings()[0].message().contains("read as a title"));
    let toml = titled.to_toml();
    encodings(&toml).into_iter().for_each(|bytes| assert_eq!(load_level(bytes).unwrap(), titled));
}

#[test]
fn an_empty_row_or_last_column_is_floor_but_not_silently() {
    let warnings = |csv: &str| -> Vec<String> {
        load_level(csv).unwrap().warnings().iter().map(|warning| warning.message().into()).collect()
    };
    for csv in ["$R:1,@\n\n0,0", "$R:1,@\n,\n0,0", "$R:1,@\n,\n"] {
        assert_eq!(warnings(csv), ["row 2 is empty, so it is read as floor"]);
    }
    assert_eq!(load_level("\t\n$D:5\t@\n\t\n\n").unwrap(), load_level(",\n$D:5,@\n,\n").unwrap());
    assert_eq!(warnings("$R:1,@,\n0,0,"), ["column 3 is empty, so it is read as floor"]);
    assert_eq!(warnings(&load_level("$R:1,@,\n,,").unwrap().to_csv().unwrap()), [""; 0]);
}

#[test]
fn a_program_reads_the_same_however_it_was_saved() {
    let clean = "fd; // вперёд 前へ 🤖\nrepeat(2) {\n\u{a0}\u{a0}lt;\u{3000}\n}\n";
    let expected = Program::parse("fd; repeat(2) { lt; }").unwrap().statements();
    let legacy = b"fd; // caf\xe9\nrepeat(2) { lt; }".to_vec();
    for bytes in encodings(clean).into_iter().chain([clean.into(), legacy]) {
        assert_eq!(Program::read(&bytes[..]).unwrap().statements(), expected);
    }
    assert_eq!(Program::parse("fd;\rfd;\r\nfdd;").unwrap_err().span().unwrap().line, 3);
}

#[test]
fn a_wrong_file_is_told_its_cause_and_mend() {
    let cases: [(&[u8], &str); 8] = [
        (b"$R:5,12:05:00 AM", "turned this cell into a time"),
        (b"$R:5,#NAME?", "took this cell for a formula"),
        (b"#NAME?,,\n$R:5,,@", "took this cell for a formula"),
        (b"$R:5,0.0", "decimals"),
        (b"fd;\nfd;\n", "give the level first"),
        (b"PK\x03\x04\x14\x00", ".xlsx"),
        (b"\x7fELF\x02\x01\x01\x00\x00", "binary data"),
        (b"", "no robot"),
    ];
    for (bytes, mend) in cases {
        let error = load_level(bytes).unwrap_err().to_string();
        assert!(error.contains(mend) && error.contains("level.csv"), "{error}");
    }
    assert!(refusal("$R:1", "look; IFOPEN { fd; }").contains("did you mean `ifOpen`?"));
    assert!(refusal("$R:1", "0,0\n$R:5,@").contains("give the level first"));
    assert!(Program::read(&b"\x89PNG\r\n\x1a\n\0\0"[..]).unwrap_err().message().contains("binary data"));
}
