"""The solver for any world with time travel.

State a world as a class with the four methods of `Rules`. Actors act, and as they do they read facts and cause events.
Each fact is defined by events, whenever those happen. A timeline is a run in which every fact that was read is what
that same run's events make it.

>>> from novikov.engine import Formula, StudyOf
>>> class Contrarian:
...     def starts(self):
...         return ["inventor"]
...     def act(self, actor, scene):
...         if not scene.read("a note arrives"):
...             scene.cause("a note is sent")
...         return []
...     def define(self, fact):
...         return Formula.event("a note is sent")
...     def won(self):
...         return Formula.constant(True)
>>> StudyOf(Contrarian()).minimal_paradox()
['a note arrives']
"""

from typing import Any, Protocol

from novikov._errors import CyclicDefinitionError, ImpureActError
from novikov._formula import FREE, Definition, Formula, Number
from novikov._native import GameOf, Scene, StudyOf, TimelineOf
from novikov._records import ActOf, CaseOf, DebtOf, DeedOf, InferenceOf, ParadoxOf, TurnOf

__all__ = [
    "FREE",
    "ActOf",
    "CaseOf",
    "CyclicDefinitionError",
    "DebtOf",
    "DeedOf",
    "Definition",
    "Formula",
    "GameOf",
    "ImpureActError",
    "InferenceOf",
    "Number",
    "ParadoxOf",
    "Rules",
    "Scene",
    "StudyOf",
    "TimelineOf",
    "TurnOf",
]


class Rules(Protocol):
    """A world with time travel. A class need not derive from this.

    Actors, facts and events are any hashable values, and equal ones count as one. The engine has no clock: put the
    time into them. An exception from any method ends the call, and comes back with a note that names the call.

    Four more methods are optional. `never()` gives a formula that holds in no timeline. `describe(fact_or_event)` gives
    a clause in words, or None. `choices(actor)` lists what a player may have the actor do, which `scene.choice()`
    gives. `moment(actor)` gives a number, a string or a tuple of those that rises along a life.
    """

    def starts(self) -> list[Any]:
        """The first actors."""

    def act(self, actor: Any, scene: Scene, /) -> list[Any]:
        """One step of one actor. It returns the actors that go on: none if it ends, and several if it splits.

        It is run under every answer to its reads, also answers that prove wrong, and more than once. So it must be
        pure, and every run must end whatever the answers.
        """

    def define(self, fact: Any, /) -> Definition:
        """What makes a fact true: a formula, which may name other facts but not in a cycle, or `FREE`."""

    def won(self) -> Formula:
        """What holds in a timeline that is won."""
