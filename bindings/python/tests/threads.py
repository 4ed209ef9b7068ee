"""Threads ask one study about facts that it has not seen. It can go wrong only in a Python with no GIL, so CI runs it
there, as a script that needs nothing but the package."""

from concurrent.futures import ThreadPoolExecutor

from novikov.engine import Formula, StudyOf
from worlds import Note

study = StudyOf(
    Note(starts=list, define=lambda fact: Formula.constant(fact[0] % 2 == 0), won=lambda: Formula.constant(True))
)


def wrong_answers(me):
    rounds = ([Formula.fact((me, turn, place)) for place in range(200)] for turn in range(200))
    return sum(not study.always(Formula.all(facts) if me % 2 == 0 else ~Formula.any(facts)) for facts in rounds)


with ThreadPoolExecutor(4) as pool:
    assert list(pool.map(wrong_answers, range(4))) == [0] * 4
