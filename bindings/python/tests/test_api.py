"""The package as a notebook uses it."""

import doctest
import html
import json
import pickle
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

import networkx
import novikov
import pandas
import pytest
from IPython.core.formatters import DisplayFormatter
from novikov import Level, Program, Study, Timeline

ROOT = Path(__file__).parents[3]
LEVELS = ROOT / "levels"
NEWCOMB = Level.load(LEVELS / "newcomb.toml")
LOOP = Level.parse("$R:9,[:0,>:-5,+:0,@")
PARADOX = Level.parse("$R:9,]:0,>:-5,+:0,@")
WALK = "repeat(4) { fd; }"


def bits(count):
    """A corridor of safe doors that look open or closed: 2 ** count timelines."""
    doors = " ".join(f"|:{bit}:--:-+" for bit in range(count))
    level = Level.parse(f"map = '$R:{2 * count} {doors}'  # allow: no-target")
    return level, f"repeat({count}) {{ look; fd; }}"


def test_the_docstring_runs():
    assert doctest.testmod(novikov) == (0, 3)


def test_a_program_is_text_a_program_a_recording_or_the_levels_own():
    straight = LEVELS / "programs/newcomb-straight.robot"
    assert novikov.check(NEWCOMB).verdict == "win"
    assert novikov.check(NEWCOMB, straight.read_text()).verdict == "paradox"
    assert novikov.check(NEWCOMB, Program.load(str(straight))).witness is None
    theft = json.loads((LEVELS / "recordings/double-take-theft.json").read_text())
    report = novikov.check(Level.load(LEVELS / "double-take.toml"), theft)
    assert (report.verdict, report.discrepancy["action"]["tick"]) == ("paradox", 5)
    with pytest.raises(novikov.InputError, match="no program was given"):
        novikov.check(LOOP)
    with pytest.raises(TypeError, match="not PosixPath"):
        novikov.check(LOOP, straight)


def test_counts_are_exact_and_lists_are_lazy():
    count = Study(*bits(15000)).count()
    assert count.timelines == count.winning == 2**15000
    assert repr(count).startswith("<Count timelines=28179608")
    first = list(islice(novikov.timelines(*bits(100)), 5))
    assert len({tuple(timeline.bits.items()) for timeline in first}) == 5


def test_queries():
    study = Study(LOOP, WALK)
    assert study.always("win -> signal(0, 1)")
    finding = study.always("win")
    assert not finding and finding.timeline.missed_targets == [(4, 0)]
    assert repr(finding).startswith(
        "Finding(holds=False, timeline=<Timeline in which the robot walks into a closed door"
    )
    assert study.sometimes("crash").holds
    assert study.given("win").check().verdict == "win"
    assert sorted(timeline.won for timeline in study.distinct("win")) == [False, True]
    assert list(islice(study.samples(7), 20)) == list(islice(study.samples(7), 20))
    assert {"subject": {"kind": "signal_on", "signal": 0}, "holds": "sometimes"} in study.consequences()
    assert Study(PARADOX, WALK).sometimes("win | !win").timeline is None
    with pytest.warns(novikov.InputWarning, match="signal 9"):
        study.sometimes("signal(9, 1)")


def test_export_and_proof():
    study = Study(LOOP, WALK)
    (door,) = (line.split()[2] for line in study.dimacs().splitlines() if line.endswith("signal(0, 1)"))
    assert study.read_model(f"v {door} 0").won and not study.read_model(f"v -{door} 0").won
    proof = Study(PARADOX, WALK).proof()
    assert proof.verdict == "paradox" and "p cnf" in proof.cnf and proof.drat.endswith("0\n")


def test_pandas_takes_the_steps():
    timeline = novikov.check(NEWCOMB).witness
    frame = pandas.DataFrame(timeline.steps())
    assert list(frame.action[:3]) == ["fd", "look", "fd"]
    jumps = frame[frame.jump == "time_gate"][["x", "y", "tick", "jump_tick"]]
    assert jumps.values.tolist() == [[3, 1, 6, -6], [3, 1, -2, -6]]
    assert timeline.ticks == range(-6, 7)
    assert timeline.world_at(2)["doors"][0]["open"] is True
    assert timeline.positions_at(5.5)[0]["y"] == 1.5


def test_networkx_reads_the_graph_and_finds_the_same_loop():
    explanation = novikov.explain(NEWCOMB)
    assert explanation.graph == explanation.timeline.causal_graph()
    graph = networkx.node_link_graph(explanation.graph)
    loops = [sorted(part) for part in networkx.strongly_connected_components(graph) if len(part) > 1]
    assert loops == [loop["members"] for loop in explanation.to_dict()["loops"]] != []
    assert "door" in {link for *_, link in graph.edges(data="link")}
    assert "never runs, and yet it is needed" in str(explanation)
    assert explanation.to_dot().startswith("digraph") and explanation.to_mermaid().startswith("flowchart")


def test_why():
    timeline = novikov.check(NEWCOMB).witness
    why = timeline.why(2, door=(2, 2))
    assert why.holds and why.circular and "on toggle" in str(why)
    assert timeline.why(2, door=timeline.world_at(2)["doors"][0]["cell"]) and not timeline.why(-6, signal=0)
    assert timeline.why(0, box=(1, 2)).holds is False
    with pytest.raises(TypeError, match="exactly one"):
        timeline.why(2)


def test_a_notebook_draws_timelines_and_pages():
    shown, _ = DisplayFormatter().format(novikov.check(NEWCOMB).witness)
    assert ElementTree.fromstring(shown["image/svg+xml"]).tag.endswith("svg")
    page = novikov.view(PARADOX, WALK)
    shown, _ = DisplayFormatter().format(page)
    assert html.unescape(shown["text/html"].split('srcdoc="')[1].split('"')[0]) == page.to_html()


def test_mend():
    corner = Level.parse("$R:3,\n#,@")
    mend = novikov.mend(corner, "fd;\nlt; // down\nfd;\n")
    assert (str(mend.program), mend.lines) == ("fd;\nrt; // down\nfd;\n", [2])
    assert "-lt; // down\n+rt; // down\n" in mend.diff and pickle.loads(pickle.dumps(mend)) == mend
    assert novikov.mend(corner, "fd;") and not novikov.mend(corner, "fd;", edits=1)


def test_solve():
    outcome = novikov.solve(NEWCOMB)
    assert outcome and outcome.minimal and novikov.check(NEWCOMB, outcome.program).verdict == "win"
    corridor = Level.parse("map = '$R:2 . @ ^:0'  # allow: no-effect")
    assert (novikov.solve(corridor, hint="fd;").cost, novikov.solve(corridor).unused) == (2, [(3, 0)])
    too_late = novikov.solve(corridor, hint="lt;")
    assert not too_late and (too_late.outcome, too_late.program) == ("impossible", None)


def test_the_audit_starts_from_the_stored_solution():
    audit = novikov.shortcuts(Level.parse("deadline = 9\nmap = '$R:5 @ .'\nsolution = 'sleep; fd;'"))
    assert audit["own"] == {"flaw": None, "cost": 2, "spare_energy": 3, "spare_ticks": 7}
    assert (audit["cheaper"]["cost"], audit["unused_floor"]) == (1, [{"x": 2, "y": 0}])


def test_shortcuts():
    level, heard = Level.parse("$R:20,+:0,[:0,+:1,[:1,@\n#,#,#,.,.,."), []
    needs = novikov.shortcuts(level)["needs"]
    assert [(need["name"], need["needed"]) for need in needs] == [("signal 0", True), ("signal 1", False)]
    outcome = novikov.solve(level, without=[needs[1]["mechanism"]], on_better=heard.append)
    assert outcome.cost == outcome.lower_bound == heard[-1].cost == 10
    assert novikov.obstacle(level) is None and "door 0" in novikov.obstacle(level, without=[needs[0]["mechanism"]])
    with pytest.raises(ZeroDivisionError):
        novikov.solve(level, hasty=True, on_better=lambda _: 1 / 0)
    with pytest.raises(novikov.InputError):
        novikov.solve(level, without=["door"])


def test_values_survive_pickling():
    recording = Program.load(LEVELS / "recordings/double-take-theft.json")
    study = Study(LOOP, WALK)
    for value in NEWCOMB, Program.parse(WALK), recording, novikov.check(NEWCOMB).witness:
        assert len({pickle.loads(pickle.dumps(value)), value}) == 1
    for result in study.check(), study.count(), study.always("win"), study.proof(), novikov.solve(NEWCOMB):
        assert pickle.loads(pickle.dumps(result)) == result
    for story in novikov.explain(PARADOX, WALK), study.check().witness.why(1, signal=0):
        again = pickle.loads(pickle.dumps(story))
        assert (again.text, again.to_dict()) == (story.text, story.to_dict())


def test_a_recording_keeps_its_outcomes_as_text():
    theft = Program.load(LEVELS / "recordings/double-take-theft.json")
    assert Program.parse(str(theft)) == theft and theft.recording == json.loads(str(theft))
    with pytest.raises(novikov.InputError, match="outcomes"):
        theft.formatted()


def test_only_a_win_is_true():
    for case, wins in ((NEWCOMB,), True), ((LOOP, WALK), False), ((PARADOX, WALK), False):
        assert bool(novikov.check(*case)) == bool(novikov.explain(*case)) == bool(Study(*case).proof()) == wins


def test_stored_timelines_open_and_are_replayed():
    for line in (ROOT / "tests/data/format-1/timelines.jsonl").read_text().splitlines():
        assert Timeline.from_json(line).won == json.loads(line)["won"]
    timeline = novikov.check(LOOP, WALK).witness
    timeline.replay(LOOP, WALK)
    with pytest.raises(novikov.ReplayError):
        timeline.replay(PARADOX, WALK)
    with pytest.raises(novikov.InputError, match="not a timeline"):
        Timeline.from_json(json.dumps(timeline.to_dict() | {"won": True}))


def test_errors_name_the_place(tmp_path):
    with pytest.raises(ValueError) as caught:
        novikov.check(LOOP, "look;\nifOpne { fd; }")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (type(error), error.line, error.column, error.help) == (novikov.InputError, 2, 1, "did you mean `ifOpen`?")
    assert "2 | ifOpne { fd; }\n  | ^^^^^^" in str(error)
    for load in Level.load, Program.load:
        with pytest.raises(FileNotFoundError, match="missing.toml: can't read it") as caught:
            load(tmp_path / "missing.toml")
        assert isinstance(caught.value, novikov.InputError) and caught.value.file.endswith("missing.toml")
    with pytest.warns(novikov.InputWarning, match="title"):
        assert Level.parse("Table 1\n$R:1,@").rows == [["$R:1", "@"]]
