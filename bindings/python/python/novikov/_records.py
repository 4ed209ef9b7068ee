"""The plain results of a study, of the maze or of one's own rules. The native part makes them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from novikov import _native
from novikov._types import Verdict

if TYPE_CHECKING:
    from novikov.engine import Rules

_T = TypeVar("_T")


@dataclass(frozen=True, repr=False)
class Report(Generic[_T]):
    """A verdict, with a won timeline for a win and a lost one for a loss. It is true for a win.

    `reason` says why in one line. For a recording that no timeline bears out, `discrepancy` says what goes otherwise.
    """

    verdict: Verdict
    witness: _T | None
    reason: str
    discrepancy: dict[str, Any] | None = None

    def __bool__(self) -> bool:
        return self.verdict == "win"

    def __repr__(self) -> str:
        return f"<Report {self.verdict}: {self.reason}>"


@dataclass(frozen=True)
class Finding(Generic[_T]):
    """The answer to "always?" or "sometimes?". It is true if the claim holds; with no timeline at all, none does.

    The timeline bears the claim out if it holds, and goes against it if not.
    """

    holds: bool
    timeline: _T | None

    def __bool__(self) -> bool:
        return self.holds


@dataclass(frozen=True)
class Best(Generic[_T]):
    """The best timeline that was found. No timeline has a better value than `bound`.

    `stopped` names the limit that ended the search before the two met.
    """

    value: int
    timeline: _T
    bound: int
    stopped: str | None

    @property
    def proved(self) -> bool:
        """Whether it is proved that no timeline is better."""
        return self.value == self.bound


@dataclass(frozen=True, repr=False)
class Proof(Generic[_T]):
    """Evidence for a verdict, or for a claim in the place of winning. It is true for a win, or if the claim holds.

    `cnf` is the formula of all timelines for a paradox, and of the lost ones for a win. `drat` proves that it has no
    model, which covers the solver's answer and not the encoding. A loss needs only its witness. `thesis` has the
    `conditions`, the `claim` and the `version` that made it, and in the maze the `level` and the `program`.
    """

    verdict: Verdict
    witness: _T | None
    cnf: str | None
    drat: str | None
    thesis: dict[str, Any] | None
    _asked: Any = field(compare=False)

    @staticmethod
    def from_files(cnf: str | None = None, witness: str | None = None) -> Proof[_native.Timeline]:
        """Reads a proof back, all but its DRAT, from the texts of the files that `novikov prove` wrote."""
        return _native._proof_from_files(cnf, witness)

    def objection(
        self, level: _native.Level | Rules | _native.StudyOf, program: Any = None, **limits: Any
    ) -> str | None:
        """What is wrong with it as evidence about a level and a program, or about one's own rules. None if nothing is.

        Given a `StudyOf`, it must be about just that study's conditions, and about the claim that follows it, or else
        about winning. Given bare rules, it is checked for what its `thesis` says, unless a claim follows.

        It replays the witness, and writes and solves the formula again. It doesn't read the DRAT.
        """
        is_of_maze = self.thesis is None or "level" in self.thesis
        if isinstance(level, _native.Level) != is_of_maze:
            return "it is about other rules"
        if isinstance(level, _native.Level):
            return _native._objection(self, level, program, **limits)
        if isinstance(level, _native.StudyOf):
            return level._objection(self, program, **limits)
        study = _native.StudyOf(level, **limits)
        conditions, claim = self._asked
        for condition in conditions:
            study = study.given(condition)
        return study._objection(self, claim if program is None else program, **limits)

    def __bool__(self) -> bool:
        return self.verdict == "win"

    def __repr__(self) -> str:
        thesis = self.thesis or {}
        where = "".join(f", where {condition}" for condition in thesis.get("conditions", ()))
        if thesis.get("claim") is None or self.verdict == "paradox":
            return f"<Proof of the verdict {self.verdict}{where}>"
        return f"<Proof that {thesis['claim']} {'always holds' if self else 'can be false'}{where}>"


@dataclass(frozen=True)
class ActOf:
    """What one actor did in one act: the facts that it read, what it caused, who went on, and what it chose."""

    actor: Any
    reads: dict[Any, bool]
    events: list[Any]
    next: list[Any]
    choice: Any = None


@dataclass(frozen=True)
class InferenceOf:
    """One step of a case: `fact` has `value` because of those facts. The `events` happen, or don't, in every such run."""

    fact: Any
    value: bool
    because: dict[Any, bool]
    events: dict[Any, bool]


@dataclass(frozen=True)
class CaseOf:
    """Some suppositions, what follows from them, and the fact among them that this contradicts.

    That is None if the run instead breaks a condition, or has what never holds. A supposed choice has the key
    `("choice", actor, choice)`.
    """

    supposed: dict[Any, bool]
    consequences: list[InferenceOf]
    contradicted: Any


@dataclass(frozen=True)
class ParadoxOf:
    """A proof by cases that there is no timeline. `settled` are the facts that come out the same whatever is supposed."""

    facts: list[Any]
    settled: dict[Any, bool]
    cases: list[CaseOf]
    exhaustive: bool
    text: str = field(repr=False)
    _dot: str = field(repr=False)
    _mermaid: str = field(repr=False)

    def to_dot(self) -> str:
        """The causal graph of one run for each case, for Graphviz."""
        return self._dot

    def to_mermaid(self) -> str:
        """The same as a Mermaid flowchart."""
        return self._mermaid

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class DeedOf:
    """One act of a game: the index of the key that it was part of, unless it came before the first, and who did what."""

    key: int | None
    actor: Any
    choice: Any


@dataclass(frozen=True)
class DebtOf:
    """An answer that a game keeps but that its events don't bear out, with a sentence for the player.

    `spoiled_by` is None if it was assumed, and has never been true. `fact` and `read_by` are None if the debt is that
    what never holds does.
    """

    fact: Any
    value: bool
    read_by: DeedOf | None
    spoiled_by: DeedOf | None
    text: str


@dataclass(frozen=True)
class TurnOf:
    """What a key did, or would do. Only the facts in `first_reads` could have been assumed otherwise."""

    acts: list[ActOf]
    first_reads: dict[Any, bool]
    new_debts: list[DebtOf]
    paid: list[Any]
    over: bool
    won: bool


def _game_of(rules: Rules, keys: list[tuple[Any, dict[Any, bool]]]) -> _native.GameOf:
    game = _native.GameOf(rules)
    for choice, assumed in keys:
        game.act(choice, assumed)
    return game
