"""What the Python kits of all games share: the turn, the clock and tuning. You need not change or submit this file."""

from __future__ import annotations

import json
import os
import sys
import time

TYPE_CHECKING = False  # Importing typing would slow every launch, and only a type checker needs it.
if TYPE_CHECKING:
    from typing import Any, Callable, TypeVar

    Number = TypeVar("Number", int, float)


class MoveEncoder(json.JSONEncoder):
    def default(self, o: Any) -> Any:
        """NumPy's numbers and arrays turn themselves into plain ones."""
        return o.tolist() if hasattr(o, "tolist") else super().default(o)


ENCODER = MoveEncoder()
turn_started = 0.0
# How many turns this process has begun, and the state of the last.
turns = 0
state: dict[str, Any] = {}


def param(name: str, default: Number) -> Number:
    """A number that `botbout tune` may vary, or that an argument NAME=VALUE sets. It is whole if `default` is."""
    given = os.environ.get(f"BOTBOUT_PARAM_{name}")
    value = default if given is None else float(given)
    if "BOTBOUT_TELL_PARAMS" in os.environ:
        print(f"botbout param {name}={value}", file=sys.stderr, flush=True)
    return round(value) if isinstance(default, int) else float(value)


def time_left() -> float:
    """The milliseconds that this turn may still take. Waiting for a core on a busy host does not use them up."""
    try:
        with open(os.environ["BOTBOUT_DEADLINE"], "rb", buffering=0) as file:
            deadline = float(file.read(16))
    except (KeyError, OSError, ValueError):
        deadline = 0
    now = time.time() * 1000
    return (deadline or (turn_started or now) + float(os.environ.get("BOTBOUT_TIME_MS", 3000))) - now


def play(answer: Callable[[dict[str, Any]], object]) -> None:
    """Print the move that `answer` returns: for the state file that is named, or else for each line of stdin."""
    global turn_started
    if len(sys.argv) < 2 or os.environ.get("BOTBOUT_LAUNCH") == "match":
        return play_match(answer)
    turn_started = time.time() * 1000
    try:
        with open(sys.argv[-1], "rb") as file:
            given = json.loads(file.read())
    except (OSError, ValueError) as error:
        sys.exit(f"ERROR: {type(error).__name__}: {error}")
    print(move_for(given, answer))


def move_for(given: dict[str, Any], answer: Callable[[dict[str, Any]], object]) -> str:
    global turns, state
    turns, state = turns + 1, given
    return ENCODER.encode(answer(given))


def play_match(answer: Callable[[dict[str, Any]], object]) -> None:
    global turn_started
    import random

    # Botbout's own Python also seeds NumPy, and generators that are made without a seed.
    seed = getattr(sys.modules.get("botbout_host"), "seed_turn", random.seed)
    # By this line Botbout tells the move from whatever else is printed.
    mark = "\x17\n" if "BOTBOUT_LAUNCH" in os.environ else ""
    if not mark:
        print("No state file is named, so turns are read from stdin.", file=sys.stderr)
    print(end=mark, flush=True)
    for line in sys.stdin.buffer:
        turn_started = time.time() * 1000
        turn = json.loads(line)
        os.environ["BOTBOUT_SEED"], os.environ["BOTBOUT_TIME_MS"] = str(turn["seed"]), str(turn["time_ms"])
        seed(turn["seed"])
        print(end=f"{move_for(turn['state'], answer)}\n{mark}", flush=True)
    if not turn_started:
        sys.exit(f"ERROR: give the state file as the one argument: python3 {sys.argv[0]} state.json")
