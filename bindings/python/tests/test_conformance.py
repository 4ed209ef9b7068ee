"""The cases that the crate itself is held to."""

import json
from pathlib import Path

import novikov
import pytest

DATA = Path(__file__).parents[3] / "tests/data"
SUITES = "maze", "rewind", "moves"
CASES = [json.loads(line) for name in SUITES for line in (DATA / f"{name}.jsonl").read_text().splitlines()]


@pytest.mark.filterwarnings("ignore::novikov.InputWarning")
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_verdict_count_and_list(case):
    level, program = novikov.Level.parse(case["level"]), case["program"]
    assert novikov.check(level, program).verdict == case["verdict"]
    count = novikov.Study(level, program).count()
    won = [timeline.won for timeline in novikov.timelines(level, program)]
    assert (count.timelines, count.winning) == (len(won), sum(won)) == (case["timelines"], case["winning"])
