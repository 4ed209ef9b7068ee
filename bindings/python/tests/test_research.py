"""Chances, tables, best timelines, evidence, and levels that are built in code."""

import pickle
from fractions import Fraction
from itertools import islice, pairwise

import novikov
import pytest
from novikov import Level, Proof, Study

COINS = Level.parse("$R:3,|:0:--:++,|:1:--:++,@")
WALK = "fd; fd; fd;"
BITS = "each b in 0..1: bit(b) = 0"


def test_chances_are_fractions():
    study = Study(COINS, WALK)
    assert study.chance("win") == Fraction(1, 4)
    for given in Fraction(1, 10), 0.1, "1/10":
        assert study.with_chance(0, given).chance("win") == Fraction(9, 20)
    assert study.with_chance(0, 1e-7).chance("bit(0) = 1") == Fraction(1, 10**7)
    assert study.given("false").chance("win") is None
    assert all(timeline.won for timeline in islice(study.with_chance(0, 0).with_chance(1, 0).weighted_samples(1), 20))
    for bit, chance in (0, 2), (0, "half"), (7, 0.5):
        with pytest.raises(novikov.InputError):
            study.with_chance(bit, chance)


def test_tables_and_best_timelines():
    study = Study(COINS, WALK)
    assert study.marginals(BITS, "crash") == [2, 1, 2]
    assert study.count_by("win", "bit(0) = 1") == {(False, False): 1, (False, True): 1, (True, False): 1}
    assert study.count_distinct("win", "crash") == 2
    best = study.most(BITS)
    assert (best.value, best.timeline.won, study.fewest(BITS).value) == (2, True, 0)
    assert pickle.loads(pickle.dumps(best)) == best
    first = study.earliest("exists t in 0..9: some robot: eventually (crashes & tick = t)")
    assert first.value == 1 and first.timeline.holds("bit(0) = 1") and not first.timeline.holds("win")
    assert study.earliest("exists t in 0..2: at(3, 0, t)") is None


def test_evidence_names_what_it_is_about():
    proof = Study(COINS, WALK).given("bit(0) = 0").proof_of("win <-> bit(1) = 0")
    assert proof and (proof.thesis["conditions"], proof.thesis["claim"]) == (["bit(0) = 0"], "win <-> bit(1) = 0")
    assert proof.objection(COINS, WALK) is None
    assert proof.objection(COINS, "fd;") == "it is about another program"
    assert "needs a witness" in Proof.from_files(proof.cnf).objection(COINS, WALK)


def test_a_level_is_built_from_rows_and_gates():
    loops = [[f"[:{signal}", "$L:5", ">:-5", f"+:{signal}"] for signal in range(10)]
    rows = [*loops, ["]:11", "$L:5", ">:-5", "+:12"], ["@", "#", "#", "#"]]
    gates = [{"signal": 10, "all": pair} for pair in pairwise(range(10))] + [{"signal": 11, "all": [10, 12]}]
    level = Level.build(rows, gates, title="Path", solution="look; ifOpen { rt; rt; fd; fd; }")
    assert (level.rows, level.title) == (rows, "Path")
    assert level.gates[0] == {"signal": 10, "all": [0, 1], "none": [], "latch": False}
    assert Level.build(level.rows, level.gates, title="Path", solution=level.solution) == level
    assert Study(level).count().timelines == 144


@pytest.mark.parametrize(
    ("rows", "gates", "message"),
    [
        ([["$R:1", "?"]], [], r"rows\[0\]\[1\]"),
        ([["$R:1"]], [{"signal": 0, "any": [1]}], r"gates\[0\]: unknown key `any`"),
        ([["$R:1"]], [{"signal": -1, "all": [1]}], r"gates\[0\]"),
        ([["$R:1"]], [{"signal": 0, "all": [0]}], "cycle"),
    ],
)
def test_a_fault_in_a_built_level_names_its_place(rows, gates, message):
    with pytest.raises(novikov.InputError, match=message):
        Level.build(rows, gates)
