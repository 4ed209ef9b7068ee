"""The plain results of a study of one's own rules. The native part makes them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from novikov._native import TimelineOf
from novikov._types import Verdict


@dataclass(frozen=True)
class ActOf:
    """What one actor did in one act: the facts that it read, what it caused, and who went on, each in order."""

    actor: Any
    reads: dict[Any, bool]
    events: list[Any]
    next: list[Any]


@dataclass(frozen=True)
class ReportOf:
    """A verdict, with a won timeline for a win and a lost one for a loss. It is true for a win."""

    verdict: Verdict
    witness: TimelineOf | None

    def __bool__(self) -> bool:
        return self.verdict == "win"


@dataclass(frozen=True)
class FindingOf:
    """The answer to "always?" or "sometimes?". It is true if the claim holds; with no timeline at all, none does.

    The timeline bears the claim out if it holds, and goes against it if not.
    """

    holds: bool
    timeline: TimelineOf | None

    def __bool__(self) -> bool:
        return self.holds


@dataclass(frozen=True)
class ProofOf:
    """Evidence for a verdict. It is true for a win.

    `cnf` is the formula of all timelines for a paradox, and of the lost ones for a win. `drat` proves that it has no
    model. A loss needs only its witness.
    """

    verdict: Verdict
    witness: TimelineOf | None
    cnf: str | None = field(repr=False)
    drat: str | None = field(repr=False)

    def __bool__(self) -> bool:
        return self.verdict == "win"
