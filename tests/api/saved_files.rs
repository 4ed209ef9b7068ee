//! Files as editors, spreadsheets and other programs save them.

use novikov::{Action, Cell, Error, Level, Limits, Logged, Program, Recording, Tile, Timeline};

fn tiles(level: &str) -> Vec<Vec<Tile>> {
    Level::parse(level).unwrap().rows().map(<[Tile]>::to_vec).collect()
}

#[test]
fn what_could_not_be_read_is_not_written_back() {
    let program = Program::read(&b"// caf\xe9\nfd;"[..]).unwrap();
    assert_eq!(program.warnings()[0].column(), Some(7));
    assert!(matches!(program.try_formatted(&Limits::default()), Err(Error::Input(_))));

    let level = Level::read(&b"Caf\xe9\n$R:1,@"[..]).unwrap();
    assert!(level.warnings()[0].to_string().contains("save the file as UTF-8"));
    assert!(level.check_intact().is_err() && level.to_csv().is_err());
}

#[test]
fn a_stand_in_character_that_was_typed_or_is_never_written_does_no_harm() {
    let typed = Program::read("// \u{fffd}\nfd;\n".as_bytes()).unwrap();
    assert_eq!(typed.try_formatted(&Limits::default()).unwrap(), typed.source());
    let commented = Level::read(&b"# caf\xe9\nmap = '$R:1 @'"[..]).unwrap();
    assert_eq!((commented.warnings().len(), commented.check_intact()), (1, Ok(())));
}

#[test]
fn what_is_no_text_is_told_how_to_be_saved() {
    let unmarked = |bytes: fn(u16) -> [u8; 2]| "$R:1,@".encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let others: [&[u8]; 3] = [b"PK\x03\x04\x14\0", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0", b"{\\rtf1 fd;}"];
    for bytes in [unmarked(u16::to_le_bytes), unmarked(u16::to_be_bytes)].into_iter().chain(others.map(Vec::from)) {
        for error in [Level::read(&bytes[..]).unwrap_err(), Program::read(&bytes[..]).unwrap_err()] {
            assert!(error.help().is_some_and(|help| help.starts_with("save it in UTF-8")), "{error}");
        }
    }
}

#[test]
fn text_that_still_has_its_byte_order_mark_is_read() {
    let marked = |text: &str| format!("\u{feff}{text}");
    assert_eq!(tiles(&marked("$R:1,@")), tiles(&marked("map = '$R:1 @'")));
    assert!(Program::parse(&marked(r#"{"tick_length": 1, "actions": []}"#)).unwrap().recording().is_some());
    let timeline = crate::only("$R:1,@", &marked("fd;"));
    assert_eq!(Timeline::from_json(&marked(&serde_json::to_string(&timeline).unwrap())).unwrap(), timeline);
}

#[test]
fn crlf_in_a_string_is_a_line_break_and_a_spelled_return_stays() {
    let solution = |toml: &str| Level::parse(toml).unwrap().solution().unwrap().to_owned();
    assert_eq!(solution("map = '$R:1 @'\r\nsolution = '''\r\nfd;\r\nlt;\r\n'''\r\n"), "fd;\nlt;\n");
    assert_eq!(solution("map = '$R:1 @'\r\nsolution = \"\"\"fd;\\r\r\nlt;\"\"\"\r\n"), "fd;\r\nlt;");
}

#[test]
fn sixty_frames_a_second_survive_a_round_trip() {
    let log = (0..600).map(|frame| Logged::new(f64::from(frame) / 60.0, Action::Left));
    let program = Program::from_recording(Recording::new(1.0 / 60.0, log)).unwrap();
    assert!(Program::parse(&serde_json::to_string(&program).unwrap()).unwrap() == program);
}

#[test]
fn a_comment_in_a_recording_is_named() {
    let body = r#""tick_length": 1, "actions": []"#;
    for (text, line) in [
        (format!("// exported\n{{\n{body}}}"), 1),
        (format!("{{\n/* log */\n{body}}}"), 2),
        (format!("{{{body}\n\n# end\n}}"), 3),
    ] {
        let error = Program::parse(&text).unwrap_err();
        assert!(error.message().contains("JSON has no comments"), "{error}");
        assert_eq!(error.span().unwrap().line, line, "{error}");
    }
}

#[test]
fn labels_from_pandas_are_skipped_with_a_warning() {
    for (saved, map) in [
        (",0,1,2\n0,$R:9,,@\n1,0,0,0\n", "$R:9,,@\n0,0,0"),
        ("0,1,2,3\n$R:9,,,@\n", "$R:9,,,@"),
        ("0,$D:9\n1,.\n2,.\n3,@\n", "$D:9\n.\n.\n@"),
    ] {
        assert_eq!(tiles(saved), tiles(map));
        assert!(Level::parse(saved).unwrap().warnings()[0].message().contains("skipped as labels"));
    }
    let doubtful = Level::parse("0,1,2\n$R:9,,@").unwrap();
    assert_eq!(doubtful.tile(Cell::new(1, 0)), Tile::Lava);
    assert!(doubtful.warnings()[0].message().contains("looks like labels"));
}

#[test]
fn a_map_that_looks_like_labels_is_written_so_that_it_does_not() {
    for map in [". # 1 2\n# $R:9 . @\n1 # # #", "# 1 2\n$R:9 . @", "# $D:9\n1 .\n2 @"] {
        let level = Level::parse(&format!("map = '''{map}'''")).unwrap();
        let again = Level::parse(&level.to_csv().unwrap()).unwrap();
        assert_eq!((again.warnings(), again), (vec![], level));
    }
}

#[test]
fn a_named_separator_is_obeyed() {
    let level = Level::parse("sep=;\nOne, two, three, four\n$R:3;;@\n").unwrap();
    assert_eq!((level.title(), level.width()), (Some("One, two, three, four"), 3));
    assert_eq!(tiles("sep=!\n$R:3!!@"), tiles("$R:3,,@"));
}

#[test]
fn rows_and_columns_are_those_that_a_spreadsheet_shows() {
    for (csv, place) in [
        ("My level\n$R:9,,@\n0,?,0\n", "row 3, column 2"),
        ("\nMy level\n\n$R:9,~:1:0,@\n", "row 4, column 2"),
        ("sep=;\n$R:9;?\n", "row 1, column 2"),
        (",0,1\n0,$R:9,?\n", "row 2, column 3"),
    ] {
        let error = Level::parse(csv).unwrap_err();
        assert!(error.message().contains(place), "{error}");
    }
    assert!(Level::parse("My level\n$R:9,@\n\n0,0").unwrap().warnings()[1].message().starts_with("row 3 is empty"));
}

#[test]
fn an_error_in_a_solution_is_found_however_the_string_is_spelled() {
    for file in [
        "map = '$R:1 @'\nsolution = 'fd; oops;'",
        "map = '$R:1 @'\r\nsolution = '''\r\n// \\n é\r\noops;'''",
        "map = '$R:1 @'\rsolution = '''\rfd;\roops;'''",
        "map = '$R:1 @'\nsolution = \"// \\\"oops\\\" \\u00e9 \\U0001F916 \\x41\\nfd;\\toops;\"",
        "map = '$R:1 @'\nsolution = \"\"\"\\\n  fd; \\  \n\n  oops;\"\"\"",
        r#"{"title": "oops;", "map": "$R:1 @", "solution": "// \ud83e\udd16\nfd; oops;"}"#,
    ] {
        let level = Level::parse(file).unwrap();
        let span = level.locate_in_solution(Program::parse(level.solution().unwrap()).unwrap_err()).span().unwrap();
        let start = file.rfind("oops").unwrap() as u32;
        assert_eq!((span.start, span.end), (start, start + 4), "{file}");
    }
}

#[test]
fn deep_files_are_refused_on_a_stack_of_one_megabyte() {
    let read = || {
        let dotted = "a.".repeat(70) + "a";
        let deep = [
            include_str!("../data/faults/deep-keys.toml").into(),
            format!("map = '$R:1'\ntitle = {}", "[".repeat(10_000)),
            format!("map = '$R:1'\n[{dotted}]\n{dotted} = 1"),
            format!("map = '$R:1'\ntitle = {}", "{ a . 'b' . c = ] {\n".repeat(1000)),
        ];
        for text in deep {
            assert!(Level::parse(&text).unwrap_err().message().contains("nest deeper than the limit"));
        }
        assert!(Level::parse(&"{\"gate\":[".repeat(10_000)).is_err());
        assert!(Program::parse(&("repeat(1){".repeat(256) + &"}".repeat(256))).is_ok());
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(read).unwrap().join().unwrap();
}

#[test]
fn a_slip_in_one_cell_does_not_change_the_separator() {
    for (separator, slip) in [("\t", "[;1"), ("\t", "[,1"), (";", "[,1"), (",", "[;1")] {
        let rows = [["$R:9", "", "#"], ["*:-3", "^:1", slip], ["", "#", "@"]];
        let error = Level::parse(&rows.map(|row| row.join(separator)).join("\n")).unwrap_err();
        assert!(error.message().contains(slip) && error.message().contains("row 2, column 3"), "{error}");
    }
    assert_eq!(tiles("$R:9,\t\t\t#\n.,\t\t\t@\t\n"), tiles("$R:9,#\n.,@"));
}
