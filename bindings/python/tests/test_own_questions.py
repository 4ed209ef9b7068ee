import pickle
from fractions import Fraction

import novikov
import pandas
import pytest
from novikov.engine import FREE, Formula, Number, StudyOf, TimelineOf
from worlds import Coins, Note

HEADS = [Formula.fact(("heads", coin)) for coin in range(3)]


def circuit(won, **methods):
    return Note(starts=list, define=lambda _: FREE, won=lambda: won, **methods)


def test_chances_and_tables():
    study = StudyOf(Coins()).with_chance(("heads", 0), "1/3")
    assert study.chance(study.rules.won()) == Fraction(1, 12)
    assert study.marginals(*HEADS) == [3, 2, 1]
    assert study.marginals(*HEADS, weighted=True) == [Fraction(1, 3), Fraction(1, 6), Fraction(1, 12)]
    assert study.count_by(*HEADS[:2]) == {(False, False): 1, (True, False): 1, (True, True): 2}
    assert study.count_distinct(*HEADS[:2]) == len(list(study.distinct(*HEADS[:2]))) == 3
    assert study.histogram(*HEADS) == {0: 1, 1: 1, 2: 1, 3: 1}
    assert study.histogram(Number.from_bits(HEADS) * 2, weighted=True)[6] == Fraction(1, 12)
    table = pandas.DataFrame(study.table({"first": HEADS[0]}))
    assert table.to_dict("list") == {"first": [False, True], "timelines": [1, 3], "chance": [2 / 3, 1 / 3]}
    assert not next(study.with_chance(("heads", 0), 0).weighted_samples(1)).free_facts()["heads", 0]
    assert study.consequences()[0] == {"subject": ("passes", 0), "holds": "sometimes"}


def test_best_timelines():
    study, heard = StudyOf(Coins()), []
    assert (study.most(*HEADS).value, study.fewest(*HEADS).value) == (3, 0)
    assert study.earliest(Formula.any([~HEADS[0] & HEADS[1], HEADS[2]])).value == 1
    best = study.best("most", Number.from_bits(HEADS), on_better=lambda better: heard.append(better.value))
    assert (best.value, best.proved, heard[-1], best.timeline.won) == (7, True, 7, True)


def test_timelines_and_evidence_are_stored_and_checked():
    study = StudyOf(Coins()).given(HEADS[1])
    timeline = study.check().witness
    assert pickle.loads(pickle.dumps(timeline)) == timeline == TimelineOf.from_json(Coins(), timeline.to_json())
    assert timeline.values(HEADS[0], Number.count(HEADS) + 40) == [True, 42]
    with pytest.raises(novikov.ReplayError):
        TimelineOf.from_json(Coins(2), timeline.to_json())
    proof = pickle.loads(pickle.dumps(study.proof_of(HEADS[0])))
    assert proof and "always holds" in repr(proof) and proof.objection(Coins()) is None
    assert proof.objection(study, HEADS[0]) is None and proof.objection(StudyOf(Coins()), HEADS[0])
    assert proof.objection(study) and proof.objection(study, HEADS[1]) and proof.objection(Coins(), HEADS[1])
    assert proof.objection(Coins(4)) and proof.objection(novikov.Level.parse("$R:1,@"), "fd;")
    assert "coin 1 shows heads" in study.dimacs() and "coin 1 shows heads" in timeline.to_dot()


def test_a_paradox_is_told_in_the_rules_own_words():
    words = {"arrives": "a note arrives", "sent": 'she sends a "note"'}
    paradox = StudyOf(Note(contrary=True, describe=words.get)).explain_paradox()
    assert 'Suppose it is false that a note arrives.\n  Then she sends a "note", so a note arrives.' in paradox.text
    assert sorted(case.supposed["arrives"] for case in paradox.cases) == [False, True] and paradox.exhaustive
    assert 'she sends a \\"note\\"' in paradox.to_dot() and "she sends a #34;note#34;" in paradox.to_mermaid()


def test_numbers_factor_and_shared_parts_cost_nothing():
    p, q = (Number.from_bits(Formula.fact((name, place)) for place in range(6)) for name in "pq")
    study = StudyOf(circuit(p > 1, never=lambda: (p * q != 221) | (p >= q)))
    assert [timeline.values(p, q) for timeline in study.timelines()] == [[13, 17]]
    doubled = Formula.fact("x")
    for _ in range(5000):
        doubled = doubled.if_else(doubled, doubled == doubled.implies(doubled))
    assert StudyOf(circuit(doubled)).count().winning == 1
    counts = [StudyOf(circuit(kind(1, HEADS))).count().winning for kind in (Formula.at_least, Formula.at_most)]
    assert counts == [7, 4] and StudyOf(circuit(Formula.exactly(2, HEADS) != HEADS[0])).count().winning == 3


@pytest.mark.parametrize(
    ("rules", "claim", "said"),
    [
        (Note(), ~Formula.event("tpyo"), "no actor ever causes 'tpyo'"),
        (
            Note(define=lambda fact: Formula.event({"arrives": "sent"}.get(fact))),
            Formula.fact("tpyo"),
            "no actor reads",
        ),
        (Coins(), Formula.fact(("heads", 3)), "nothing meets the free fact"),
        (Coins(), Formula.all(HEADS[3:]), "always true: it ranges over nothing"),
    ],
)
def test_a_slip_in_a_question_draws_a_warning(rules, claim, said):
    study = StudyOf(rules)
    for ask in study.always, study.given, study.marginals:
        with pytest.warns(novikov.InputWarning, match=said):
            ask(claim)


def test_other_traps_are_errors_that_name_their_cause():
    with pytest.raises(TypeError, match="only in a timeline"):
        assert HEADS[0] == HEADS[0]
    with pytest.raises(novikov.InputError, match="nothing meets"):
        StudyOf(Coins()).with_chance("tpyo", 1)
    with pytest.raises(KeyError) as raised:
        StudyOf(Note(define={}.__getitem__))
    assert raised.value.__notes__[0] == "raised by define('arrives') of the rules"
    with pytest.raises(TypeError, match=r"define\('arrives'\) must return"):
        StudyOf(Note(define=lambda _: None))
    wide = Note(act=lambda _, scene: [scene.read(fact) for fact in range(60)][:0], define=lambda _: FREE)
    with pytest.raises(novikov.LimitError) as raised:
        StudyOf(wide, memory=1)
    assert raised.value.advice
