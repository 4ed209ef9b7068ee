"""Cases that find time-travel bugs in an engine of your own.

>>> from novikov.testing import try_engine
>>> outcome = try_engine(lambda level, program: "win")
>>> outcome.failure.verdict != "win"
True

An engine is a function of a level and a program. It returns a verdict, a list of timelines, or a dict with any of
`verdict`, `timelines`, `winning` and `runs`.
"""

import json
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict

from novikov._formula import Formula
from novikov._native import Case, Level, Program, StudyOf, _brute_force, _draw, _refute, _try_engine
from novikov._records import ActOf
from novikov._types import Verdict
from novikov.engine import Rules

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "Case",
    "Choices",
    "Outcome",
    "RunOf",
    "assert_always",
    "assert_brute_force_agrees",
    "assert_engine",
    "assert_sometimes",
    "assert_verdict",
    "brute_force",
    "cases",
    "try_engine",
]

_Engine: TypeAlias = Callable[[Level, Program], object]
_Size: TypeAlias = int | tuple[int, int]


class Choices(TypedDict, total=False):
    """What cases are made of. Names come as a list, or in one text with spaces. A pair includes both of its ends."""

    only: str | Sequence[str]
    without: str | Sequence[str]
    tiles: str | Sequence[str]
    actions: str | Sequence[str]
    width: _Size
    height: _Size
    robots: _Size
    energy: _Size
    rewinds: _Size
    gates: _Size
    length: _Size


@dataclass(frozen=True)
class Outcome:
    """How a test of an engine came out. It is true if the engine passed, and its text is the report."""

    failure: Case | None
    """The smallest case found that the engine gets wrong."""
    cases: int
    """The number of cases that were asked."""
    exercised: dict[str, int]
    """Each feature that some of those cases have, with their number."""
    never: list[str]
    """The features that none has."""
    report: str

    def __bool__(self) -> bool:
        return self.failure is None

    def __str__(self) -> str:
        return self.report


def cases(count: int = 256, *, seed: int = 0, **choices: "Unpack[Choices]") -> list[Case]:
    """Cases with their right answers, each chosen to exercise what those before it did not."""
    return _draw(json.dumps(choices), count, seed)


def try_engine(engine: _Engine, *, count: int = 256, seed: int = 0, **choices: "Unpack[Choices]") -> Outcome:
    """Asks `engine` cases until it gets one wrong, and shrinks that one. An exception is a failure of its case."""

    def ask(case: Case) -> tuple[str | None, str | None]:
        try:
            return json.dumps(engine(case.level, case.program)), None
        except Exception:  # noqa: BLE001 - whatever an engine raises fails its case
            return None, f"it raised an exception\n{traceback.format_exc().rstrip()}"

    coverage, failure, report = _try_engine(ask, json.dumps(choices), count, seed)
    return Outcome(failure, coverage["cases"], coverage["exercised"], coverage["never"], report)


def assert_engine(engine: _Engine, *, count: int = 256, seed: int = 0, **choices: "Unpack[Choices]") -> Outcome:
    """As `try_engine`, but a failure raises `AssertionError` with the report."""
    __tracebackhide__ = True
    outcome = try_engine(engine, count=count, seed=seed, **choices)
    if not outcome:
        raise AssertionError(outcome.report)
    return outcome


@dataclass(frozen=True)
class RunOf:
    """A timeline under your own rules, as `brute_force` finds it."""

    acts: list[ActOf]
    free_facts: dict[Any, bool]
    won: bool


def brute_force(rules: Rules, *, timeout: float | None = None) -> list[RunOf]:
    """Every timeline, found with no SAT by trying both answers to each fact that is read. It is for small worlds."""
    return [RunOf(*run) for run in _brute_force(rules, timeout=timeout)]


def _expect(study: StudyOf, kind: str, subject: object) -> None:
    __tracebackhide__ = True
    if failure := _refute(study, kind, subject):
        raise AssertionError(failure)


def assert_verdict(study: StudyOf, verdict: Verdict) -> None:
    """Asserts the verdict. A failure shows a timeline, or explains the paradox."""
    _expect(study, "verdict", verdict)


def assert_always(study: StudyOf, claim: Formula) -> None:
    """Asserts that there is a timeline, and that `claim` holds in every one."""
    _expect(study, "always", claim)


def assert_sometimes(study: StudyOf, claim: Formula) -> None:
    """Asserts that `claim` holds in some timeline."""
    _expect(study, "sometimes", claim)


def assert_brute_force_agrees(study: StudyOf) -> None:
    """Asserts that the study's timelines, their count and its verdict are those of a brute force."""
    _expect(study, "brute force", None)
