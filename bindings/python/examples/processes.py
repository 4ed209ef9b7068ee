"""How many ways can parties be wired through a time loop, so that nothing they do makes a paradox?

Each party gets one bit and gives one back, by any of the four functions of a bit. A process is a table that gives every
party's input from all the outputs, with no regard for who comes first. It is logically consistent if, whatever
functions the parties choose, exactly one set of inputs agrees with it. Baumeler and Wolf studied these in "The space of
logically consistent classical processes without causal order" (2016). There are 2, 12 and 744 for one, two and three
parties.

Here the table is free, and all choices of functions are tried side by side on it. So a timeline is a table that has a
fixed point for every choice. Any table has one fixed point on average over the choices, so if no choice has none, each
has exactly one, and the timelines are the consistent processes.
"""

from dataclasses import dataclass
from itertools import product

from novikov.engine import FREE, Definition, Formula, Scene, StudyOf

Bits = tuple[bool, ...]


@dataclass(frozen=True)
class Party:
    """One party in one trial. As a fact, it gets a 1. As an event, it gives a 1."""

    trial: tuple[Bits, ...]  # for each party, its output for a 0 and for a 1
    number: int


@dataclass(frozen=True)
class Entry:
    """The table gives party `number` a 1 for these outputs."""

    number: int
    outputs: Bits


def all_bits(length: int) -> list[Bits]:
    return list(product([False, True], repeat=length))


@dataclass
class Processes:
    parties: int

    def starts(self) -> list[Party]:
        trials = product(all_bits(2), repeat=self.parties)
        return [Party(trial, number) for trial in trials for number in range(self.parties)]

    def act(self, party: Party, scene: Scene) -> list[Party]:
        function = party.trial[party.number]
        if function[scene.read(party)]:
            scene.cause(party)
        return []

    def define(self, fact: Party | Entry) -> Definition:
        if isinstance(fact, Entry):
            return FREE
        gives_1 = [Formula.event(Party(fact.trial, number)) for number in range(self.parties)]
        return Formula.any(
            Formula.all(gives if bit else ~gives for gives, bit in zip(gives_1, outputs, strict=True))
            & Formula.fact(Entry(fact.number, outputs))
            for outputs in all_bits(self.parties)
        )

    def won(self) -> Formula:
        return Formula.constant(True)


if __name__ == "__main__":
    for parties in 1, 2, 3:
        # So few timelines, so tightly knit, are listed sooner than `count` counts them.
        processes = list(StudyOf(Processes(parties)).timelines())
        print(f"processes for {parties}: {len(processes)}")
