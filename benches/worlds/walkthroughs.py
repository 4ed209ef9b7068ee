"""Times a walkthrough of each level of `turnstile.py`, and hints and keys along a known win. Each answer is played.

Usage: python3 benches/worlds/walkthroughs.py [LEVELS.json], after `pip install ./bindings/python`. Times are CPU time.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

from novikov.engine import GameOf
from turnstile import Turnstile


def walk(level: dict[str, Any], keys: str) -> str:
    game = GameOf(Turnstile(level["rows"], level["ticks"], level["turns"], level.get("guard", ())))
    began = time.process_time()
    for key in keys:
        game.act(key)
    played = time.process_time()
    rest = game.walkthrough(shortest="shortest" in level, timeout=60)
    result = f"{'no way' if rest is None else f'{len(rest)} keys'} in {time.process_time() - played:.2f} s"
    for choice, assumed in rest or []:
        game.act(choice, assumed)
    assert game.won == (rest is not None)
    return result + (f", after keys of {1000 * (played - began) / len(keys):.2f} ms each" if keys else "")


if __name__ == "__main__":
    for level in json.loads(Path(sys.argv[1] if sys.argv[1:] else Path(__file__).with_name("turnstile.json")).read_text()):
        print(f"{level['name']}: {walk(level, '')}", flush=True)
        for left in (30, 10) if "known_win" in level else ():
            print(f"  {left} keys from the exit: {walk(level, level['known_win'][:-left])}", flush=True)
