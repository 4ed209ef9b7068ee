"""Rules that fail, are wrong or never end give an exception, and never a verdict."""

import itertools
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import novikov
import pytest
from novikov.engine import FREE, CyclicDefinitionError, Formula, ImpureActError, StudyOf
from worlds import Note

QUESTIONS = {
    "check": StudyOf.check,
    "always": lambda study: study.always(Formula.fact("new")),
    "timelines": lambda study: list(study.timelines()),
    "samples": lambda study: next(study.samples(0)),
    "proof": StudyOf.proof,
    "dimacs": StudyOf.dimacs,
}


def raising(error):
    def culprit(*_):
        raise error

    return culprit


def assert_comes_back(error, call):
    with pytest.raises(type(error)) as caught:
        call()
    assert caught.value is error and traceback.extract_tb(error.__traceback__)[-1].name == "culprit"


@pytest.mark.parametrize("method", ["starts", "act", "define", "won"])
@pytest.mark.parametrize("kind", [KeyError, KeyboardInterrupt, StopIteration])
def test_an_exception_comes_back_unchanged(method, kind):
    error = kind()
    assert_comes_back(error, lambda: StudyOf(Note(**{method: raising(error)})))


@pytest.mark.parametrize("ask", QUESTIONS.values(), ids=QUESTIONS)
def test_an_exception_from_any_call_of_the_users_code_comes_back(ask):
    """The nth call raises, for every n that is reached."""

    def tick():
        if next(calls) == fatal:
            raising(error)()

    class Value:
        def __hash__(self):
            return tick() or 0

        def __eq__(self, other):
            return tick() or isinstance(other, Value)

        def __repr__(self):
            return tick() or "Value()"

    def act(actor, scene):
        if tick() or scene.read(Value()):
            scene.cause(Value())
        return [Value()] if actor == "inventor" else []

    rules = Note(act=act, define=lambda fact: tick() or Formula.event(Value()))
    calls, fatal = itertools.count(), None
    ask(StudyOf(rules))
    total = next(calls)
    assert total > 20
    for fatal in range(total):  # noqa: B007
        calls, error = itertools.count(), KeyError()
        assert_comes_back(error, lambda: ask(StudyOf(rules)))


def test_an_act_cannot_swallow_an_exception_from_define():
    def act(actor, scene):
        with pytest.raises(KeyError):
            scene.read("arrives")
        return []

    error = KeyError()
    assert_comes_back(error, lambda: StudyOf(Note(act=act, define=raising(error))))


def test_a_failure_spoils_its_list_but_not_the_study():
    rules = Note()
    study = StudyOf(rules)
    listing = study.timelines()
    rules.act = raising(stop := StopIteration())
    with pytest.raises(RuntimeError) as caught:
        list(listing)
    assert caught.value.__cause__ is stop
    del rules.act
    with pytest.raises(novikov.LimitError):
        list(listing)
    assert len(list(study.timelines())) == 2


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: StudyOf(Note), "an instance"),
        (lambda: StudyOf(object()), "has no starts"),
        (lambda: StudyOf(Note(starts=lambda: "inventor")), r"starts\(\) must return a list of actors, not str"),
        (lambda: StudyOf(Note(act=lambda *_: None)), r"act\(\) must return a list of actors, not NoneType"),
        (lambda: StudyOf(Note(act=lambda *_: (1, 2))), "not tuple"),
        (lambda: StudyOf(Note(define=lambda _: True)), r"define\('arrives'\) must return a Formula or FREE, not bool"),
        (lambda: StudyOf(Note(won=lambda: FREE)), r"won\(\) must return a Formula"),
        (lambda: StudyOf(Note(starts=lambda: [[]])), "unhashable"),
        (lambda: StudyOf(Note(act=lambda _, scene: scene.read({}))), "unhashable"),
        (lambda: StudyOf(Note(act=lambda _, scene: scene.cause(Formula.event(1)))), "unhashable type: 'Formula'"),
        (lambda: Formula.fact([]), "unhashable"),
        (lambda: Formula.fact(1) and Formula.fact(2), "write ~, & and |"),
        (lambda: Formula.fact(1) & True, "must be a Formula, not bool"),
        (lambda: Formula.any(["sent"]), "must be a Formula, not str"),
        (lambda: StudyOf(Note()).always("arrives"), "a claim or a condition must be a Formula"),
        (lambda: StudyOf(Note()).given("arrives"), "a condition must be a Formula"),
        (Formula, "Formula.fact"),
    ],
)
def test_wrong_types_are_refused(call, message):
    with pytest.raises(TypeError, match=message.replace("|", r"\|")):
        call()


def test_a_scene_serves_only_its_own_act():
    def keep(actor, scene):
        kept.append(scene)
        scene.read("arrives")
        return []

    def in_another_thread(actor, scene):
        with ThreadPoolExecutor() as pool:
            pool.submit(scene.read, "arrives").result()

    kept = []
    StudyOf(Note(act=keep))
    for misuse in [
        lambda: kept[0].read("arrives"),
        lambda: StudyOf(Note(act=lambda *_: kept[0].cause("sent"))),
        lambda: StudyOf(Note(act=keep, define=lambda _: kept[-1].read("other"))),
        lambda: StudyOf(Note(act=in_another_thread)),
    ]:
        with pytest.raises(RuntimeError, match="only by its own act"):
            misuse()


def test_a_cycle_of_definitions():
    with pytest.raises(CyclicDefinitionError, match="'a' -> 'b' -> 'a'") as caught:
        StudyOf(Note(define=lambda fact: Formula.fact("b" if fact == "a" else "a")))
    assert pickle.loads(pickle.dumps(caught.value)).facts == ["'a'", "'b'"]


def test_an_impure_act():
    calls = itertools.count()
    with pytest.raises(ImpureActError, match="'inventor'"):
        StudyOf(Note(act=lambda _, scene: scene.cause(next(calls)) or []))


def limit_of(rules, **limits):
    with pytest.raises(novikov.LimitError) as caught:
        StudyOf(rules, **limits)
    return caught.value.limit


def test_an_actor_that_leads_back_to_itself():
    assert limit_of(Note(act=lambda actor, _: [actor])) == "endless"


ENDLESS = {
    "run": Note(starts=lambda: [0], act=lambda tick, _: [tick + 1]),
    "slow run": Note(starts=lambda: [0], act=lambda tick, _: time.sleep(0.01) or [tick + 1]),
    "reads": Note(act=lambda _, scene: [scene.read(tick) for tick in itertools.count()]),
    "events": Note(act=lambda _, scene: [scene.cause(tick) for tick in itertools.count()]),
    "definitions": Note(define=lambda fact: Formula.fact(0 if fact == "arrives" else fact + 1)),
}
endless = pytest.mark.parametrize("rules", ENDLESS.values(), ids=ENDLESS)


@endless
def test_time_out(rules):
    assert limit_of(rules, timeout=0.05) == "timeout"


@endless
def test_another_thread_cancels(rules):
    cancel = threading.Event()
    threading.Timer(0.05, cancel.set).start()
    assert limit_of(rules, cancel=cancel, timeout=20) == "cancelled"


@endless
def test_ctrl_c(rules):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
            StudyOf(rules, timeout=20)
    finally:
        signal.signal(signal.SIGINT, previous)


GROWTH = """
import novikov
from worlds import *

def peak():
    return next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM")) // 1024

before = peak()
try:
    novikov.engine.StudyOf({}, memory=64)
except novikov.LimitError as error:
    print(error.limit, peak() - before)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(
    "rules",
    [
        "Note(starts=lambda: [0], act=lambda tick, _: [tick + 1])",
        "Note(starts=lambda: [(0, '')], act=lambda actor, _: [(actor[0] + 1, str(actor[0]) * 1000)])",
        "Note(define=lambda fact: Formula.fact(0 if fact == 'arrives' else fact + 1))",
    ],
)
def test_the_budget_is_reached_at_about_its_real_size(rules):
    printed = subprocess.check_output([sys.executable, "-c", GROWTH.format(rules)], cwd=Path(__file__).parent)
    limit, mib = printed.split()
    assert limit == b"budget" and 32 <= int(mib) <= 96
