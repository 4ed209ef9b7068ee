//! Parts of a level that do nothing.

use insta::assert_snapshot;
use novikov::Level;

fn messages(level: &str) -> Vec<String> {
    Level::parse(level).unwrap().warnings().iter().map(|warning| warning.message().into()).collect()
}

#[test]
fn each_idle_part_is_named() {
    let levels = [
        "$R:3,.,.",
        "$R:9,^:1,[:7,@",
        "$R:9,-:1,]:1,@",
        "$R:9,A,0,b,@",
        "Triggers\n$R:9,+:1,/:2,~:3:4,_:4,%,@",
        "map = '$R:9 ^:0 @'\n[[gate]]\nsignal = 2\nall = [0, 1]",
    ];
    assert_snapshot!(levels.map(|level| messages(level).join("\n")).join("\n\n"), @r"
    the level has no target, so a robot wins by doing nothing

    `^:1` in row 1, column 2 has nothing to act on: no door or gate depends on signal 1
    `[:7` in row 1, column 3 depends on signal 7, which nothing turns on

    `]:1` in row 1, column 3 depends on signal 1, which nothing turns on

    `A` in row 1, column 2 is a portal with no destination, so a robot that enters it leaves the world
    `b` in row 1, column 4 is a destination with no portal

    `Triggers` is no cell, so this line is read as a title
    `+:1` in row 2, column 2 has nothing to act on: no door or gate depends on signal 1
    `/:2` in row 2, column 3 has nothing to act on: no door or gate depends on signal 2
    `~:3:4` in row 2, column 4 has nothing to act on: no door or gate depends on signal 3
    `_:4` in row 2, column 5 has nothing to act on: no door or gate depends on signal 4

    the gate for signal 2 depends on signal 1, which nothing turns on
    the gate for signal 2 has nothing to act on: no door or gate depends on signal 2
    ");
}

#[test]
fn a_wired_level_has_none() {
    let level = "map = '$R:9 +:0 -:0 ^:1 [:2 A a @'\n[[gate]]\nsignal = 2\nall = [0, 1]";
    assert_eq!(messages(level), [""; 0]);
}

#[test]
fn a_warning_points_at_its_cell_and_a_built_level_has_it_too() {
    let level = Level::parse("map = '''\n$R:9 .\n[:7  @\n'''").unwrap();
    assert_snapshot!(level.warnings()[0], @r"
    warning: `[:7` in row 2, column 1 depends on signal 7, which nothing turns on
      |
    3 | [:7  @
      | ^^^
      |
      = help: add a trigger, such as `^:7`; or if it is meant, say so in TOML with the comment `# allow: no-source`
    ");
    assert_eq!(level.to_builder().build().unwrap().warnings()[0].message(), level.warnings()[0].message());
}

#[test]
fn a_comment_says_that_it_is_meant() {
    let map = "map = '$R:9 A b [:0 ^:1'\n";
    assert_eq!(messages(map).len(), 5);
    assert_eq!(messages(&format!("# allow: no-target, no-source\n{map}#allow: no-effect no-destination")).len(), 1);
    assert_eq!(messages(&format!("# allow: no-portal\n{map}")).len(), 4);
    assert_eq!(messages(&format!("title = '# allow: no-portal'\n{map}")).len(), 5);
}

#[test]
fn there_are_at_most_twenty() {
    assert_eq!(messages(&format!("$R:9,@{}", ",[:0".repeat(1000))).len(), 20);
}
