//! `chance`, `table`, `best`, `prove` and `verify`.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::{Folder, PARADOX};

/// Three timelines, of which the one that wins has two fair coins to pass.
fn coins() -> Folder {
    Folder::with(&[
        ("level.csv", "$R:3,|:0:--:++,|:1:--:++,@\n"),
        ("solution.txt", "fd; fd; fd;"),
        ("paradox.csv", PARADOX),
        ("other.csv", "$R:3,|:0:--:++,|:1:--:++,.\n"),
        ("other", "fd; fd;"),
    ])
}

fn answer(folder: &Folder, arguments: &str, key: &str) -> (i32, Value) {
    let ran = folder.run(&format!("{arguments} --json"));
    (ran.code, ran.json_lines()[0][key].clone())
}

#[test]
fn a_chance_is_a_fraction_in_lowest_terms() {
    let folder = coins();
    for (flags, chance) in [
        ("--of win", "1/4"),
        ("--of false", "0"),
        ("--of win|crash", "1"),
        ("--of win --bit 0=0.1", "9/20"),
        ("--of bit(0)=1 --where crash", "2/3"),
    ] {
        assert_eq!(answer(&folder, &format!("chance level.csv {flags}"), "chance"), (0, chance.into()));
    }
    assert_eq!(answer(&folder, "chance paradox.csv --of win", "chance"), (1, Value::Null));
    assert_eq!(folder.run("chance level.csv --of win").out, "chance: 1/4 (25.00%)\n");
    assert!(folder.run("chance level.csv --of win --where win --bit 0=1").out.contains("whose chance is 0"));
    assert!(folder.run("chance level.csv --of win --bit 0=3/2").refusal().contains("from 0 to 1"));
    assert!(folder.run("chance level.csv --of win --bit 7=1/2").refusal().contains("no hidden bit 7"));
    assert!(folder.run("count level.csv").err.contains("novikov chance"));
    let drawn = folder.run("sample level.csv --count 20 --bit 0=0 --bit 1=0 --json").json_lines();
    assert_eq!(drawn.iter().filter(|timeline| timeline["won"] == true).count(), 20);
}

#[test]
fn tables_have_a_row_for_each_query_or_combination() {
    let folder = coins();
    assert_eq!(folder.run("table level.csv --marginals crash,win").out, "2  crash\n1  win\n");
    assert_snapshot!(folder.run("table level.csv --by win --by bit(0)=1").out, @r"
    timelines  win    bit(0) = 1
            1  false  false
            1  false  true
            1  true   false
    ");
    assert_eq!(answer(&folder, "table level.csv --distinct win,crash", "distinct"), (0, "2".into()));
    assert_eq!(answer(&folder, "table paradox.csv --by win", "by"), (0, json!([])));
    assert_eq!(
        answer(&folder, "timelines level.csv --where win --distinct crash,win", "values").1,
        json!([false, true])
    );
}

#[test]
fn the_best_timeline_comes_with_its_value() {
    let folder = coins();
    assert_eq!(answer(&folder, "best level.csv --most win,crash,bit(0)=0", "value"), (0, 2.into()));
    assert_eq!(answer(&folder, "best level.csv --fewest win,crash,bit(0)=0", "value"), (0, 1.into()));
    assert_eq!(answer(&folder, "best paradox.csv --most win", "value"), (1, Value::Null));
    assert!(folder.run("best level.csv --earliest win").refusal().contains("must begin with `exists`"));
}

#[test]
fn a_proof_under_a_condition_names_it() {
    let ran = coins().run("prove level.csv --where win&crash --output proof");
    assert_eq!((ran.code, ran.out.lines().next()), (1, Some("there is no timeline where `win & crash`")));
}

#[test]
fn evidence_is_valid_only_for_what_it_is_about() {
    let folder = coins();
    assert_eq!(folder.run("prove level.csv --always win<->bit(1)=0 --output proof").code, 0);
    let objection = |arguments: &str| answer(&folder, &format!("verify {arguments} --evidence proof"), "objection");
    assert_eq!(objection("level.csv"), (0, Value::Null));
    assert_eq!(objection("level.csv --always win<->bit(1)=0"), (0, Value::Null));
    assert_eq!(objection("level.csv --always win"), (1, "it has other conditions or another claim".into()));
    assert_eq!(objection("other.csv"), (1, "it is about another level".into()));
    assert_eq!(objection("level.csv other"), (1, "it is about another program".into()));

    folder.save("proof.cnf", (folder.read("proof.cnf").unwrap() + "1 0\n").as_bytes());
    assert!(objection("level.csv").1.as_str().unwrap().starts_with("its formula is not that of this level"));
    assert!(folder.run("verify level.csv --evidence absent").refusal().contains("absent.cnf"));
}

#[test]
fn tables_come_by_weight_and_as_csv() {
    let folder = coins();
    let out = |flags: &str| folder.run(&format!("table level.csv {flags}")).out;
    let zeros = "--histogram bit(0)=0,bit(1)=0";
    assert_eq!(out(zeros), "timelines  value\n        1  0\n        1  1\n        1  2\n");
    assert_eq!(out(&format!("{zeros} --weighted --csv")), "value,timelines,chance\n0,1,0.5\n1,1,0.25\n2,1,0.25\n");
    assert_eq!(out("--marginals win --bit 0=1/3"), "timelines  chance  query\n        1  1/3     win\n");
    assert_eq!(
        out("--marginals visits(1,0),false --bit 0=1/3 --csv"),
        "query,timelines,chance\n\"visits(1, 0)\",2,0.6666666666666666\nfalse,0,0.0\n"
    );
    assert_eq!(out("--by visits(1,0) --csv"), "\"visits(1, 0)\",timelines\nfalse,1\ntrue,2\n");
    assert_eq!(out("--by bit(0)=1 --bit 0=1e-300 --csv"), "bit(0) = 1,timelines,chance\nfalse,2,1.0\ntrue,1,1e-300\n");
    assert_eq!(out("--distinct win --csv"), "combinations\n2\n");
    assert_eq!(out("--by win --where false --csv"), "win,timelines\n");
    let weightless = folder.run("table level.csv --marginals win --where win --bit 0=1 --csv");
    assert_eq!(weightless.out, "query,timelines,chance\nwin,1,\n");
    assert!(weightless.err.contains("whose chance is 0"));
    assert_eq!(answer(&folder, "table level.csv --marginals win,crash --weighted", "chances").1, json!(["1/4", "3/4"]));
    let (_, bins) = answer(&folder, "table level.csv --histogram win --bit 0=1/3", "histogram");
    assert_eq!(bins[1], json!({"value": 1, "timelines": "1", "chance": "1/3"}));
    for flags in ["--distinct win --weighted", "--distinct win --bit 0=1", "--by win --csv --json"] {
        assert_eq!(folder.run(&format!("table level.csv {flags}")).code, 2);
    }
}

#[test]
fn an_export_has_weights_only_if_asked() {
    let folder = coins();
    assert!(!folder.run("export level.csv").out.contains("c p weight"));
    assert_eq!(folder.run("export level.csv --weighted").out.matches(" 1/2 0\n").count(), 4);
    let biased = folder.run("export level.csv --bit 1=1/3").out;
    assert_eq!([" 1/2 0\n", " 1/3 0\n", " 2/3 0\n"].map(|weight| biased.matches(weight).count()), [2, 1, 1]);
}

#[test]
fn best_reports_its_progress_and_says_that_it_is_proved() {
    let ran = coins().run("best level.csv --most bit(0)=0,bit(1)=0,crash --json");
    let best = &ran.json_lines()[0];
    assert_eq!((ran.code, &best["value"], &best["bound"], &best["proved"]), (0, &json!(2), &json!(2), &json!(true)));
    assert_eq!(ran.err.lines().last(), Some("most so far: 2 of 3"));
}
