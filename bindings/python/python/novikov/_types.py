"""Names for type annotations."""

from collections.abc import Sequence
from typing import Literal, TypeAlias, TypedDict

Verdict: TypeAlias = Literal["win", "lose", "paradox"]


class _GateWiring(TypedDict):
    signal: int
    all: Sequence[int]


class Gate(_GateWiring, total=False):
    """One of `Level.gates`. It turns `signal` on while `all` are on and `none` is; with `latch`, for good."""

    none: Sequence[int]
    latch: bool


class Step(TypedDict):
    """One of `Timeline.steps()`."""

    robot: int
    step: int
    action: str
    tick: int
    x: int
    y: int
    heading: Literal["right", "up", "left", "down"]
    energy: int
    holding: bool
    saw: Literal["open", "closed"] | None
    line: int | None
    jump: str | None
    jump_tick: int | None
    jump_x: int | None
    jump_y: int | None
    repeats: int
    bumped: bool
