"""The testing kit."""

import novikov
import pytest
from novikov.testing import assert_engine, cases, try_engine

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
    assert outcome.cases == 30 and outcome.exercised["paradox"] >= 5 and "grab" in outcome.never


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
