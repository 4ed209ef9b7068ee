"""Small worlds for the tests of one's own rules."""

from novikov.engine import FREE, Formula


class Note:
    """An inventor gets a note from the future, or doesn't, and sends one back just then, or just otherwise."""

    def __init__(self, contrary=False, **methods):
        self.contrary = contrary
        vars(self).update(methods)

    def starts(self):
        return ["inventor"]

    def act(self, actor, scene):
        if scene.read("arrives") != self.contrary:
            scene.cause("sent")
        return []

    def define(self, fact):
        return Formula.event("sent")

    def won(self):
        return Formula.fact("arrives")


class Coins:
    """Tosses coins until one shows tails."""

    def __init__(self, count=3):
        self.count = count

    def starts(self):
        return [0]

    def act(self, actor, scene):
        if not scene.read(("heads", actor)):
            return []
        scene.cause(("passes", actor))
        return [actor + 1] * (actor + 1 < self.count)

    def define(self, fact):
        return FREE

    def won(self):
        return Formula.event(("passes", self.count - 1))

    def describe(self, subject):
        return f"coin {subject[1]} shows heads" if subject[0] == "heads" else None


class Corridor:
    """Cells 0 to 4. The door in 2 is open while someone is on the plate in 3. Cell 4 is a time machine, which sends its
    user to cell 3 at tick 1, once. Who has used it leaves by going right."""

    def starts(self):
        return [(0, 0, 0)]

    def choices(self, actor):
        return [-1, 0, 1]

    def moment(self, actor):
        return actor[:2]

    def act(self, actor, scene):
        life, tick, cell = actor
        to, tick = max(0, cell + scene.choice()), tick + 1
        if to == 2 != cell and not scene.read(("blocked", tick)) or to != 2:
            cell = to
        scene.cause(("at", cell, tick))
        if cell == 4 and life == 0:
            return [(1, 1, 3)]
        if cell == 4:
            scene.cause("leaves")
        return [(life, tick, cell)] * (cell < 4 and tick < 6)

    def define(self, fact):
        kind, tick = fact
        return ~Formula.fact(("open", tick)) if kind == "blocked" else Formula.event(("at", 3, tick))

    def won(self):
        return Formula.event("leaves")

    def describe(self, subject):
        return f"the door is open at tick {subject[1]}" if subject[0] == "open" else None
