"""Small worlds for the tests of one's own rules."""

from novikov.engine import Formula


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
