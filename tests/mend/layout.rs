//! An edit follows the layout around it, and loses no comment.

use crate::mended;

fn assert_mends(level: &str, pairs: &[(&str, &str)]) {
    for &(given, expected) in pairs {
        assert_eq!(mended(level, given, 1).program.expect(given).source(), expected);
    }
}

#[test]
fn an_insertion_is_laid_out_as_its_neighbours_are() {
    assert_mends(
        "$R:3,\n#,@",
        &[
            ("fd; fd; // both\n", "fd; rt; fd; // both\n"),
            ("repeat(1) {\r\n\tfd; // one\r\n\t@fd\r\n}", "repeat(1) {\r\n\tfd; // one\r\n\trt;\r\n\t@fd\r\n}"),
            ("fd; rt", "fd; rt; fd;"),
            ("fd;\nrt // down\n", "fd;\nrt; // down\nfd;\n"),
        ],
    );
    assert_mends("$R:1,@", &[("", "fd;\n"), ("// é", "// é\nfd;\n")]);
}

#[test]
fn a_deletion_takes_its_own_line_and_leaves_comments() {
    assert_mends(
        "$R:3,\n#,@",
        &[
            ("slp;\nfd;\nrt;\nfd;\n", "fd;\nrt;\nfd;\n"),
            ("@ slp; // wait\nfd; rt; fd;", "// wait\nfd; rt; fd;"),
            ("fd; slp ; rt; fd;", "fd; rt; fd;"),
            ("fd; slp;\r\nrt; fd;", "fd;\r\nrt; fd;"),
        ],
    );
}

#[test]
fn a_replacement_keeps_even_a_comment_inside_the_statement() {
    assert_mends("$R:9,,,@", &[("  repeat( // why\n2) { fd; }", "  // why\n  repeat(3) { fd; }")]);
}

#[test]
fn a_wait_is_spelled_as_the_program_spells_it() {
    assert_mends("$R:4,(:3,@", &[("slp; fd; fd;", "slp; slp; fd; fd;")]);
}
