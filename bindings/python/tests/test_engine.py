"""The answers to questions about one's own rules."""

import doctest
import functools
import gc
import itertools
import operator
import random
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import networkx
import novikov
import pytest
from novikov.engine import FREE, ActOf, Formula, StudyOf
from worlds import Note

ARRIVES, SENT = Formula.fact("arrives"), Formula.event("sent")


def coins(count, won):
    def act(coin, scene):
        scene.read(coin)
        return []

    return Note(starts=lambda: list(range(count)), act=act, define=lambda coin: FREE, won=lambda: won)


def test_there_are_2_12_and_744_processes():
    printed = subprocess.check_output([sys.executable, Path(__file__).parents[1] / "examples/processes.py"], text=True)
    assert [line.split()[-1] for line in printed.splitlines()] == ["2", "12", "744"]


def test_the_modules_example():
    failed, attempted = doctest.testmod(novikov.engine)
    assert attempted and not failed


def test_a_note_with_no_author():
    rules = Note()
    study = StudyOf(rules)
    assert study.rules is rules and study.minimal_paradox() is None
    assert (study.count().timelines, study.count().winning) == (2, 1)
    lost, won = sorted(study.timelines(), key=lambda timeline: timeline.won)
    assert won.acts() == [ActOf("inventor", {"arrives": True}, ["sent"], [])]
    assert lost.acts() == [ActOf("inventor", {"arrives": False}, [], [])]
    assert won.happened("sent") and not lost.happened("sent") and not won.happened("burnt")
    assert won.holds(Formula.fact("never read")) and not lost.holds(SENT)
    report = study.check()
    assert (report.verdict, report.witness, bool(report)) == ("lose", lost, False) and lost != won
    assert study.given(SENT).check() and study.always(~(ARRIVES ^ SENT))
    always, sometimes = study.always(SENT), study.sometimes(SENT)
    assert (bool(always), always.timeline, bool(sometimes), sometimes.timeline) == (False, lost, True, won)


def test_a_paradox():
    study = StudyOf(Note(contrary=True))
    assert (study.check().verdict, study.check().witness) == ("paradox", None)
    assert study.minimal_paradox() == ["arrives"]
    assert list(study.timelines()) == list(study.samples(0)) == []
    assert not study.always(Formula.constant(True))


def test_dimacs_and_proofs():
    assert "fact('arrives')" in StudyOf(Note()).dimacs()
    paradox, loss = StudyOf(Note(contrary=True)).proof(), StudyOf(Note()).proof()
    assert paradox.verdict == "paradox" and "p cnf" in paradox.cnf and paradox.drat is not None
    assert (loss.verdict, loss.witness.won, loss.cnf, loss.drat) == ("lose", False, None, None)


def test_formulas_agree_with_truth_tables():
    def draw(depth):
        if depth == 0:
            coin = rng.randrange(4)
            return Formula.fact(coin), {row for row in rows if row[coin]}
        parts = [draw(depth - 1) for _ in range(3)]
        (a, in_a), (b, in_b), _ = parts
        formulas, tables = [part[0] for part in parts], [part[1] for part in parts]
        choices = [(join(a, b), join(in_a, in_b)) for join in (operator.and_, operator.or_, operator.xor)]
        choices += [(~a, rows - in_a), (Formula.constant(True) ^ a, rows - in_a), (Formula.constant(False) | a, in_a)]
        choices += [(Formula.any(formulas), set.union(*tables)), (Formula.all(formulas), set.intersection(*tables))]
        return rng.choice(choices)

    rng, rows = random.Random(0), set(itertools.product([False, True], repeat=4))
    for _ in range(50):
        formula, table = draw(3)
        won = [timeline.free_facts() for timeline in StudyOf(coins(4, formula)).timelines() if timeline.won]
        assert sorted(tuple(facts[coin] for coin in range(4)) for facts in won) == sorted(table)


def test_a_formula_shows_as_it_is_written_and_may_be_deep():
    assert repr(~ARRIVES & (SENT ^ Formula.constant(True))) == "(~fact('arrives') & (event('sent') ^ constant(True)))"
    deep = functools.reduce(operator.xor, [SENT] * 50_001)
    assert StudyOf(Note()).always(~(deep ^ SENT)) and repr(deep).endswith("...")


def test_counts_are_exact_and_samples_are_seeded():
    def drawn(seed):
        return [timeline.free_facts() for timeline in itertools.islice(study.samples(seed), 3)]

    study = StudyOf(coins(100, Formula.fact(0)))
    assert (study.count().timelines, study.count().winning) == (2**100, 2**99)
    assert drawn(1) == drawn(1) != drawn(2)


def test_equal_values_of_different_kinds_stay_apart():
    def act(actor, scene):
        scene.read(True)
        scene.cause(1.0)
        return []

    (act,) = StudyOf(Note(starts=lambda: [1], act=act)).check().witness.acts()
    assert [type(value) for value in (act.actor, *act.reads, *act.events)] == [int, bool, float]


def test_the_causal_graph_and_its_loops(tmp_path):
    study = StudyOf(Note())
    timeline = study.sometimes(SENT).timeline
    graph = networkx.node_link_graph(timeline.causal_graph())
    (loop,) = timeline.loops()
    assert [(graph.nodes[node]["kind"], graph.nodes[node]["subject"]) for node in loop["cycle"]] == [
        ("fact", "arrives"),
        ("act", "inventor"),
        ("event", "sent"),
    ]
    assert networkx.is_path(graph, loop["cycle"] * 2) and loop["members"] == sorted(graph)
    assert study.sometimes(~SENT).timeline.loops() == []
    networkx.write_graphml(networkx.node_link_graph(timeline.causal_graph(flat=True)), tmp_path / "graph")
    fact = networkx.read_graphml(tmp_path / "graph").nodes[str(loop["cycle"][0])]
    assert fact == {"kind": "fact", "text": "'arrives'", "label": "'arrives' is true", "value": True}


def test_rules_may_study_other_rules():
    def act(actor, scene):
        if scene.read("arrives") and StudyOf(Note()).count().timelines == 2:
            scene.cause("sent")
        return []

    assert StudyOf(Note(act=act)).count().timelines == 2


def test_threads_share_a_study():
    study = StudyOf(coins(6, Formula.constant(True)))
    with ThreadPoolExecutor(4) as pool:
        counts = pool.map(lambda coin: len(list(study.given(Formula.fact(coin)).timelines())), range(6))
    assert list(counts) == [32] * 6


@pytest.mark.parametrize("keep", [lambda study: study, StudyOf.check, StudyOf.timelines])
def test_rules_that_keep_their_own_results_are_collected(keep):
    rules = Note()
    rules.kept = keep(StudyOf(rules))
    watched = weakref.ref(rules)
    del rules
    gc.collect()
    assert watched() is None
