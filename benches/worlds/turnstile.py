"""A game with rules that the maze lacks: pushed crates, selves that block each other, a guard, a lock and reversed time.

An actor is (self, tick, cell, has the key). Odd selves live backwards.
"""
from collections.abc import Sequence
from typing import Any

from novikov.engine import Formula, Scene

Cell = tuple[int, int]
Actor = tuple[int, int, Cell, bool]
STEPS = {"N": (0, -1), "S": (0, 1), "E": (1, 0), "W": (-1, 0)}
NEVER = Formula.constant(False)


def ahead(cell: Cell, key: str, times: int = 1) -> Cell:
    return cell[0] + times * STEPS[key][0], cell[1] + times * STEPS[key][1]


class Turnstile:
    def __init__(self, rows: list[str], ticks: int, turns: int, guard: Sequence[tuple[int, int, str]] = ()) -> None:
        self.tiles = {(x, y): tile for y, row in enumerate(rows) for x, tile in enumerate(row)}
        self.ticks, self.turns, self.guard = ticks, turns, guard
        self.crate_floor = set(self.find(".@$_")) - {(x, y) for x, y, _ in guard} if self.find("$") else set()

    def at(self, cell: Cell) -> str:
        return self.tiles.get(cell, "#")

    def find(self, tiles: str) -> list[Cell]:
        return [cell for cell, tile in self.tiles.items() if tile in tiles]

    def starts(self) -> list[Any]:
        return [(0, 0, self.find("@")[0], False)]

    def choices(self, actor: Actor) -> list[str]:
        who, _, cell, _ = actor
        return [*"NSEW.", *"X" * (self.at(cell) == "T" and who < self.turns)]

    def moment(self, actor: Actor) -> tuple[int, int]:
        who, tick, _, _ = actor
        return who, -tick if who % 2 else tick

    def act(self, actor: Any, scene: Scene) -> list[Any]:
        (who, tick, cell, has_key), key = actor, scene.choice()
        who += key == "X"
        is_forward = who % 2 == 0
        then = tick + 1 if is_forward else tick - 1
        if not 0 <= then <= self.ticks:
            return []
        if key in STEPS and self.at(to := ahead(cell, key)) != "#" and not scene.read(("blocked", who, to, tick, then)):
            if self.at(to) == "L" and not scene.read(("unlocked", min(tick, then))):
                if is_forward and has_key:
                    scene.cause(("unlock", then))
                    cell = to
            elif is_forward and to in self.crate_floor and scene.read(("crate", to, tick)):
                if (beyond := ahead(to, key)) in self.crate_floor and not scene.read(("jammed", who, beyond, then)):
                    scene.cause(("push", to, key, then))
                    cell = to
            else:
                cell = to
        scene.cause(("at", who, cell, then))
        if scene.read(("deadly", who, cell, then)):
            return []
        if is_forward and self.at(cell) == "k" and not has_key and not scene.read(("taken", then - 1)):
            scene.cause(("take", then))
            has_key = True
        if self.at(cell) == "E":
            scene.cause("exit")
            return []
        return [(who, then, cell, has_key)]

    def define(self, fact: Any) -> Formula:
        match fact:
            case "crate", cell, 0:
                return Formula.constant(self.at(cell) == "$")
            case "crate", cell, tick:
                leaves = Formula.any(Formula.event(("push", cell, key, tick)) for key in STEPS)
                comes = Formula.any(Formula.event(("push", ahead(cell, key, -1), key, tick)) for key in STEPS)
                return self.crate(cell, tick - 1) & ~leaves | comes
            case "gate", tick:
                return Formula.any(self.crate(plate, tick) | self.someone(plate, tick) for plate in self.find("_"))
            case "unlocked", tick:
                return Formula.event(("unlock", tick)) | Formula.fact(("unlocked", tick - 1)) if tick > 0 else NEVER
            case "taken", tick:
                return Formula.event(("take", tick)) | Formula.fact(("taken", tick - 1)) if tick > 0 else NEVER
            case "blocked", who, cell, tick, then:
                blocked = self.shut(cell, then) | self.other(who, cell, tick) | self.other(who, cell, then)
                return blocked | self.crate(cell, tick) | self.crate(cell, then) if who % 2 else blocked
            case "jammed", who, cell, tick:
                return self.crate(cell, tick - 1) | self.other(who, cell, tick)
            case "deadly", who, cell, tick:
                return self.crate(cell, tick) | self.shut(cell, tick) | self.other(who, cell, tick) | self.seen(cell, tick)
        raise ValueError(f"no such fact: {fact}")

    def won(self) -> Formula:
        return Formula.event("exit")

    def crate(self, cell: Cell, tick: int) -> Formula:
        return Formula.fact(("crate", cell, tick)) if cell in self.crate_floor else NEVER

    def someone(self, cell: Cell, tick: int, but: int | None = None) -> Formula:
        if but != 0 and tick == 0 and self.at(cell) == "@":
            return ~NEVER
        return Formula.any(Formula.event(("at", who, cell, tick)) for who in range(self.turns + 1) if who != but)

    def other(self, who: int, cell: Cell, tick: int) -> Formula:
        return NEVER if self.at(cell) == "T" else self.someone(cell, tick, but=who)

    def shut(self, cell: Cell, tick: int) -> Formula:
        return ~Formula.fact(("gate", tick)) if self.at(cell) == "G" else NEVER

    def seen(self, cell: Cell, tick: int) -> Formula:
        if self.guard:
            x, y, facing = self.guard[tick % len(self.guard)]
            watched, clear = (x, y), []
            while self.at(watched) not in "#GL":
                clear.append(~self.crate(watched, tick))
                if watched == cell:
                    return Formula.all(clear)
                watched = ahead(watched, facing)
        return NEVER
