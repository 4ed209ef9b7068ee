"""The testing kit."""

import novikov
import pytest
from novikov import testing
from novikov.engine import FREE, Formula, StudyOf
from novikov.testing import assert_engine, cases, try_engine
from worlds import Note

CASES = cases(12, seed=5)


def verdict(level, program):
    return novikov.check(level, program).verdict


@pytest.mark.parametrize("case", CASES)
def test_a_case_has_its_right_answer(case):
    assert case.verdict == verdict(case.level, case.program)
    assert len(case.runs) == len(case.timelines) == case.to_dict()["timelines"]
    assert case.compare(case.runs) is None
    assert "engine has" in case.compare({"timelines": len(case.runs) + 1})


def test_the_choices_and_the_seed_decide():
    assert cases(5, seed=5) == CASES[:5] != cases(5, seed=6)
    for case in cases(5, only="paradox", without=["boxes"], height=1, width=(2, 5)):
        assert case.verdict == "paradox" and "paradox" in case.features and len(case.level.rows) == 1
    with pytest.raises(novikov.InputError, match="did you mean `paradox`"):
        cases(only="paradx")
    with pytest.raises(novikov.InputError, match="widht"):
        cases(widht=3)


def test_a_right_engine_passes_and_is_told_what_was_never_tried():
    outcome = assert_engine(verdict, count=30, without="boxes")
    paradoxes = sum(case.verdict == "paradox" for case in cases(30, without="boxes"))
    assert outcome.cases == 30 and outcome.exercised["paradox"] == paradoxes > 0 and "grab" in outcome.never


def test_a_wrong_engine_gets_a_small_case_and_its_explanation():
    with pytest.raises(AssertionError, match=r"(?s)The verdict is paradox, but the engine says lose.*Suppose"):
        assert_engine(lambda level, program: verdict(level, program).replace("paradox", "lose"))


def test_an_exception_or_no_answer_fails_its_case_but_ctrl_c_ends_the_test():
    def dizzy(level, program):
        assert "rewind" not in program.source, "no way back"
        return verdict(level, program)

    def interrupted(level, program):
        raise KeyboardInterrupt

    outcome = try_engine(dizzy)
    assert outcome.failure.program.source == "rewind;\n" and "no way back" in str(outcome)
    assert "gives no answer" in str(try_engine(lambda level, program: None))
    with pytest.raises(KeyboardInterrupt):
        try_engine(interrupted)


class Inventor(Note):
    """A coin decides the win."""

    def define(self, fact):
        return FREE if fact == "coin" else Formula.event("sent")

    def won(self):
        return Formula.fact("coin")


def test_own_rules_get_a_second_opinion_and_assertions():
    found = {
        (run.acts[0].reads["arrives"], run.free_facts["coin"], run.won) for run in testing.brute_force(Inventor(False))
    }
    assert found == {(arrives, coin, coin) for arrives in (False, True) for coin in (False, True)}
    assert testing.brute_force(Inventor(True)) == []

    study = StudyOf(Inventor(False))
    testing.assert_brute_force_agrees(study.given(Formula.fact("coin")))
    testing.assert_verdict(study, "lose")
    testing.assert_sometimes(study, Formula.event("sent"))
    with pytest.raises(AssertionError, match="'inventor' reads 'arrives' as false"):
        testing.assert_always(study, Formula.event("sent"))
    with pytest.raises(AssertionError, match=r"(?s)but it is paradox.*arrives"):
        testing.assert_verdict(StudyOf(Inventor(True)), "win")
