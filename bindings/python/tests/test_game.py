"""A game in progress."""

import copy
import json
import pickle
from pathlib import Path

import novikov
import pytest
from novikov import Game, Level

DATA = Path(__file__).parents[3] / "tests/data"
DOOR = Level.parse("rewinds = 1\nmap = '^:0 $R:9 . [:0 @'")
OPEN = [{"fact": {"fact": "signal", "signal": 0, "tick": 3}, "value": True}]


def owing():
    game = Game(DOOR)
    for action in "fd", "sleep", "fd", "fd":
        game.act(action, OPEN)
    return game


def claims(debts):
    return sorted(json.dumps([debt["fact"], debt["value"]], sort_keys=True) for debt in debts)


@pytest.mark.filterwarnings("ignore::novikov.InputWarning")
def test_the_known_games():
    for line in (DATA / "play.jsonl").read_text().splitlines():
        case = json.loads(line)
        game = Game(Level.parse(case["level"]), bits=dict.fromkeys(case["bits"], 1))
        for step in case["steps"]:
            send, want = step["send"], step["want"]
            assert game.undo() if "undo" in send else game.act(send["act"], send.get("assume"))
            state = game.state()
            assert state["status"] in want.pop("status"), case["name"]
            assert claims(game.debts()) == claims(want.pop("debts")), case["name"]
            assert want.items() <= state.items(), case["name"]


def test_a_debt_is_made_and_paid():
    game = owing()
    assert (game.status, game.tick, game.ticks) == ("owing", 4, range(5))
    assert game.world_at(3)["doors"][0]["open"] and not game.world()["doors"][0]["open"]
    for action in "rewind", "lt", "lt":
        game.act(action)
    assert game.preview("fd")["paid"] == [OPEN[0]["fact"]] and game.status == "owing"
    assert game.act("fd")["status"] == "consistent"
    assert [glide["x"] for glide in game.positions_at(2.5)] == [2.5, 0.5]
    game.act("sleep")
    assert game.over and game.won
    assert novikov.check(game.level, game.recording()).verdict == "win"


def test_a_game_is_saved_copied_and_followed():
    game = owing()
    others = [Game.from_json(game.to_json()), pickle.loads(pickle.dumps(game)), copy.copy(game), copy.deepcopy(game)]
    for other in [*others, game.copy(), Game.from_recording(DOOR, game.recording(), timeout=60)]:
        assert other == game and other.debts() == game.debts()
        assert other.undo() and other != game


def test_bits_are_given_or_drawn():
    level = Level.parse("$R:9,|:0:--:++,|:1:--:++,@")
    assert Game(level, bits={1: True}).bits == {0: 0, 1: 1}
    assert {Game(level, seed=seed, bits={0: 1}).bits[1] for seed in range(20)} == {0, 1}
    with pytest.raises(ValueError, match="0 or 1"):
        Game(level, bits={0: 2})


def test_bad_input_changes_nothing():
    game = Game(DOOR)
    for action, assume in ("jump", None), ("north", None), ("fd", [{"fact": "door"}]):
        with pytest.raises(novikov.InputError):
            game.act(action, assume)
    assert not game.undo()
    with pytest.raises(novikov.InputError, match="2 starts"):
        Game(Level.parse("$R:1,$R:1,@"))
    with pytest.raises(novikov.InputError, match="not a recording"):
        Game.from_recording(DOOR, "fd;")


def test_a_walkthrough_pays_the_debt():
    game = Game(DOOR)
    for action, assume in [("fd", None), ("sleep", None), ("fd", OPEN)]:
        game.act(action, assume)
    for key in game.walkthrough()["keys"]:
        game.act(key["act"], key.get("assume"))
    assert game.won


def test_data_is_read_as_game_engines_write_it():
    game = Game(DOOR)
    for action in "FD", "Sleep", "fd", "fd":
        game.act(action, json.loads(json.dumps(OPEN), parse_int=float))
    assert game == owing()
    assert Game.from_json(json.dumps(json.loads(game.to_json(), parse_int=float))) == game


def test_a_game_goes_on_in_a_level_with_other_words():
    assert owing().in_level(Level.parse("title = 'New'\n" + DOOR.to_toml())).level.title == "New"
    with pytest.raises(novikov.InputError, match="another level"):
        owing().in_level(Level.parse("$R:9,@"))
