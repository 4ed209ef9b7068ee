import pickle

import novikov
import pytest
from novikov.engine import Formula, GameOf, StudyOf
from worlds import Corridor


def test_a_player_assumes_a_door_and_a_later_self_pays_for_it():
    game = GameOf(Corridor())
    game.act(1)
    assert game.preview(1).first_reads == {("blocked", 2): True} and game.player == (0, 1, 1)
    [debt] = game.act(1, {("blocked", 2): False}).new_debts
    assert (debt.fact, debt.value, debt.read_by.key, debt.spoiled_by) == (("open", 2), True, 1, None)
    assert "the door is open at tick 2" in debt.text
    assert game.facts([("open", 2), ("open", 3)]) == {("open", 2): True, ("open", 3): False}
    game.act(1)
    game.act(1)
    for copy in pickle.loads(pickle.dumps(game)), GameOf.from_json(Corridor(), game.to_json()), game.copy():
        assert copy.debts() == game.debts() and copy.keys() == game.keys()
    assert game.act(0).paid == [("open", 2)]
    assert game.act(1).won and game.timeline().won and game.choices == []
    assert game.undo() and game.undo() and game.debts() == [debt]


def test_a_key_that_fails_changes_nothing():
    game = GameOf(Corridor())
    with pytest.raises(novikov.InputError, match="7 is no choice"):
        game.act(7)
    game.act(1)
    game.rules.describe = lambda _: 1 / 0
    with pytest.raises(ZeroDivisionError):
        game.act(1, {("open", 2): True})
    assert game.keys() == [(1, {})]


def test_walkthroughs():
    game = GameOf(Corridor())
    assert [choice for choice, _ in game.walkthrough(shortest=True)] == [1, 1, 1, 1, 0, 1]
    assert game.walkthrough(without=("at", 0, 1)) is not None
    assert game.walkthrough(without=("at", 3, 2)) is None
    assert game.walkthrough(without=Formula.any(Formula.event(("at", 2, tick)) for tick in range(7))) is None
    game.act(0)
    for choice, assumed in game.walkthrough():
        game.act(choice, assumed)
    assert game.won and game.walkthrough() == []
    late = GameOf(Corridor())
    [late.act(0) for _ in range(3)]
    assert late.walkthrough() is None


def test_a_study_has_every_play_as_a_timeline():
    study = StudyOf(Corridor())
    assert "sometimes" in study.check().reason
    won = study.sometimes(study.rules.won()).timeline
    assert {act.choice for act in won.acts()} <= {-1, 0, 1} and pickle.loads(pickle.dumps(won)) == won


def test_a_misspelt_event_and_an_empty_range_draw_warnings():
    with pytest.warns(novikov.InputWarning, match="no play that was tried causes 'laeves'"):
        GameOf(Corridor()).walkthrough(without="laeves")
    with pytest.warns(novikov.InputWarning, match="ranges over nothing"):
        StudyOf(Corridor()).histogram()
