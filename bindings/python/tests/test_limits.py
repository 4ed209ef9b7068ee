"""Long calls end when asked to, and let other threads run."""

import gc
import signal
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import novikov
import pytest
from novikov import Level

ENDLESS = Level.parse("map = '$R:1000000000'  # allow: no-target"), "forever { lt; }"
DOORS = " ".join(f"|:{bit}:--:-+" for bit in range(60))
MANY = Level.parse(f"map = '$R:120 {DOORS}'  # allow: no-target"), "repeat(60) { look; fd; }"
UNSOLVED = Level.load(Path(__file__).parents[3] / "tests/data/wrong-bit.toml")

LONG_CALLS = {
    "check": lambda **limits: novikov.check(*ENDLESS, **limits),
    "explain": lambda **limits: novikov.explain(*ENDLESS, **limits),
    "study": lambda **limits: novikov.Study(*ENDLESS, **limits),
    "list": lambda **limits: all(novikov.timelines(*MANY, **limits)),
    "solve": lambda **limits: novikov.solve(UNSOLVED, **limits),
}
long_calls = pytest.mark.parametrize("call", LONG_CALLS.values(), ids=LONG_CALLS)


def limit_of(call):
    with pytest.raises(novikov.LimitError) as caught:
        call()
    return caught.value.limit


@long_calls
def test_time_out(call):
    assert limit_of(lambda: call(timeout=0.05)) == "timeout"


@long_calls
def test_ctrl_c(call):
    # The timer needs the GIL. A call that put the signal off would time out, and have it handled elsewhere.
    def interrupt(*_):
        handled_in.append(sys._getframe(1).f_code.co_name)
        raise KeyboardInterrupt

    handled_in, previous = [], signal.signal(signal.SIGINT, interrupt)
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    try:
        with pytest.raises(KeyboardInterrupt) as caught:
            call(timeout=20)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert caught.value.__context__ is None and handled_in == ["<lambda>"]


@long_calls
def test_another_thread_cancels(call):
    started, cancel = threading.Event(), threading.Event()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(call, cancel=cancel, progress=lambda *_: started.set(), timeout=20)
        assert started.wait(20)
        cancel.set()
        assert limit_of(running.result) == "cancelled"


def test_an_exception_from_progress_comes_through():
    with pytest.raises(ZeroDivisionError):
        novikov.check(*ENDLESS, progress=lambda phase, done: 1 / 0, timeout=20)


def test_a_list_and_its_listener_are_collected():
    listener = threading.Event()
    listener.listing = novikov.timelines(*MANY, cancel=listener)
    watched = weakref.ref(listener)
    del listener
    gc.collect()
    assert watched() is None


def test_a_stop_says_what_grew():
    with pytest.raises(novikov.LimitError, match="actions or more; lower its energy") as stop:
        novikov.check(Level.parse("$R:100000000"), "def(f) { look; fun(f); lt; } fun(f);", memory=1)
    assert stop.value.advice.startswith("the robot takes")


def test_memory():
    assert limit_of(lambda: novikov.check(*MANY, memory=0.001)) == "budget"


def test_a_list_that_was_cut_short_never_ends():
    listing = novikov.timelines(*MANY, timeout=0.3)
    assert limit_of(lambda: all(listing)) == limit_of(lambda: list(listing)) == "timeout"


@pytest.mark.parametrize(
    "limits, error",
    [
        ({"timout": 1}, TypeError),
        ({"timeout": "1"}, TypeError),
        ({"timeout": -1}, ValueError),
        ({"memory": float("nan")}, ValueError),
        ({"cancel": True}, TypeError),
        ({"progress": 1}, TypeError),
    ],
)
def test_bad_limits_are_refused(limits, error):
    with pytest.raises(error, match=next(iter(limits))):
        novikov.check(*MANY, **limits)
