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
