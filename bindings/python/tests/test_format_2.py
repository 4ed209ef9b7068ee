"""What format 2 adds to a level and to a step."""

import pickle
from pathlib import Path

import novikov
import pytest
from novikov import Level

STORED = Path(__file__).parents[3] / "tests/data/format-2"


def test_a_level_gives_its_keys_and_keeps_them_in_a_pickle():
    level = Level.load(STORED / "level.toml")
    assert (level.compass, level.bumps, level.author, level.hint) == (True, True, "Zoë", "Leave the alarm alone.")
    assert (level.signal_name(2), level.signal_name(0), level.meta["par"]) == ("vault", None, 5)
    assert {level, pickle.loads(pickle.dumps(level)), Level.load(STORED / "level.json")} == {level}


def test_a_step_says_whether_it_bumped():
    timeline = novikov.check(Level.parse("bumps = true\nmap = '$R:2 @'"), "fd; fd;").witness
    assert timeline is not None
    assert [step["bumped"] for step in timeline.steps()] == [False, True]


def test_a_compass_move_needs_its_key():
    with pytest.raises(novikov.InputError, match="compass"):
        novikov.check(Level.parse("$R:1,@"), "east;")
