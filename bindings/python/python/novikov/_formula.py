"""Statements about a timeline under one's own rules."""

from __future__ import annotations

import enum
from collections.abc import Hashable, Iterable
from typing import Any, Final, NoReturn, TypeAlias, final

_LONGEST_REPR = 2000


@final
class Formula:
    """A statement about one timeline, made of its facts and events with `~`, `&`, `|` and `^`."""

    __module__ = "novikov.engine"
    # The native part reads these. Operands are shared and not copied, so each operation takes constant time.
    __slots__ = ("_operands", "_operator")

    _operator: str
    _operands: tuple[Any, ...]

    def __init__(self) -> None:
        raise TypeError("make a Formula with Formula.fact, event, constant, any or all")

    @staticmethod
    def constant(value: bool) -> Formula:
        """Always true, or always false."""
        return _make("all" if value else "any")

    @staticmethod
    def fact(fact: Hashable) -> Formula:
        """The fact is true, whether or not an actor reads it."""
        hash(fact)
        return _make("fact", fact)

    @staticmethod
    def event(event: Hashable) -> Formula:
        """Some actor causes the event."""
        hash(event)
        return _make("event", event)

    @staticmethod
    def any(operands: Iterable[Formula]) -> Formula:
        """At least one of the operands holds."""
        return _combine("any", *operands)

    @staticmethod
    def all(operands: Iterable[Formula]) -> Formula:
        """Every one of the operands holds."""
        return _combine("all", *operands)

    def __invert__(self) -> Formula:
        return _make("not", self)

    def __and__(self, other: Formula) -> Formula:
        return _combine("all", self, other)

    def __or__(self, other: Formula) -> Formula:
        return _combine("any", self, other)

    def __xor__(self, other: Formula) -> Formula:
        return _combine("xor", self, other)

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "a Formula is true or false only in a timeline: write ~, & and | for not, and and or, "
            "and in an act use scene.read"
        )

    # Two formulas that are written alike are not equal, so one would be a poor fact or event.
    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        text = ""
        rest: list[Formula | str] = [self]
        while rest and len(text) < _LONGEST_REPR:
            piece = rest.pop()
            if isinstance(piece, str):
                text += piece
            else:
                rest += reversed(piece._pieces())
        return text + "..." if rest else text

    def _pieces(self) -> list[Formula | str]:
        if self._operator in ("fact", "event"):
            return [f"{self._operator}({self._operands[0]!r})"]
        if self._operator == "not":
            return ["~", *self._operands]
        if not self._operands:
            return [f"constant({self._operator == 'all'})"]
        sign = {"all": " & ", "any": " | ", "xor": " ^ "}[self._operator]
        return ["(", *[piece for operand in self._operands for piece in (sign, operand)][1:], ")"]


def _make(operator: str, *operands: object) -> Formula:
    formula = object.__new__(Formula)
    formula._operator, formula._operands = operator, operands
    return formula


def _combine(operator: str, *operands: object) -> Formula:
    for operand in operands:
        if not isinstance(operand, Formula):
            raise TypeError(f"an operand must be a Formula, not {type(operand).__name__}")
    return _make(operator, *operands)


class _Free(enum.Enum):
    """The definition of a fact that needs no cause and can be either, as a coin can."""

    FREE = enum.auto()

    def __repr__(self) -> str:
        return "FREE"


FREE: Final = _Free.FREE

Definition: TypeAlias = Formula | _Free
