"""Files that are likely mistakes, or that can't be written back whole."""

import novikov
import pytest
from novikov import Level, Program, Timeline


def test_text_that_is_not_utf_8_opens_with_a_warning_and_is_never_written_back(tmp_path):
    (tmp_path / "legacy.robot").write_bytes(b"// caf\xe9\nfd;")
    (tmp_path / "legacy.toml").write_bytes(b"title = 'caf\xe9'\nmap = '$R:1 @'")
    with pytest.warns(novikov.InputWarning, match="UTF-8"):
        program = Program.load(tmp_path / "legacy.robot")
    with pytest.warns(novikov.InputWarning, match="UTF-8"):
        level = Level.load(tmp_path / "legacy.toml")
    assert novikov.check(level, program).verdict == "win"
    for write in program.formatted, level.to_toml, level.to_csv:
        with pytest.raises(novikov.InputError, match="UTF-8"):
            write()


def test_a_level_with_no_target_gets_a_warning():
    with pytest.warns(novikov.InputWarning, match="no target"):
        Level.parse("$R:3,.,.")


def test_an_error_in_the_solution_has_the_line_of_the_file():
    with pytest.raises(novikov.InputError) as raised:
        novikov.check(Level.parse("map = '$R:1 @'\nsolution = '''\nfd;\nfdd;'''"))
    assert raised.value.line == 4


def test_a_stored_timeline_may_start_with_a_byte_order_mark():
    timeline = novikov.check(Level.parse("$R:1,@"), "fd;").witness
    assert Timeline.from_json("\ufeff" + timeline.to_json()) == timeline
