"""Shared by all Python kits: turns, timing and tuning. You don't need to change or submit this file."""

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
        """Convert NumPy's numbers and arrays to plain Python ones."""
        return o.tolist() if hasattr(o, "tolist") else super().default(o)


ENCODER = MoveEncoder()
# This goes before each move, so that Botbout can tell the move from anything else that the bot prints.
MARKER = "\x1ebotbout " if "BOTBOUT_MARK_MOVES" in os.environ else ""
turn_started = 0.0
# The number of turns that this process has started, and the latest state.
turns = 0
state: dict[str, Any] = {}


def param(name: str, default: Number) -> Number:
    """A parameter that `botbout tune` or an argument NAME=VALUE can set. It is an int if `default` is."""
    given = os.environ.get(f"BOTBOUT_PARAM_{name}")
    value = default if given is None else float(given)
    if "BOTBOUT_TELL_PARAMS" in os.environ:
        print(f"botbout param {name}={value}", file=sys.stderr, flush=True)
    return round(value) if isinstance(default, int) else float(value)


def time_left() -> float:
    """The milliseconds left in this turn. Time spent waiting for a core on a busy host is not counted."""
    try:
        with open(os.environ["BOTBOUT_DEADLINE"], "rb", buffering=0) as file:
            deadline = float(file.read(16))
    except (KeyError, OSError, ValueError):
        deadline = 0
    now = time.time() * 1000
    if not deadline:
        # The file holds 0 early in a turn, and does not exist outside a match.
        deadline = (turn_started or now) + float(os.environ.get("BOTBOUT_TIME_MS", 3000))
    return deadline - now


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
    send(f"{MARKER}{move_for(given, answer)}\n")


def send(text: str) -> None:
    """Print `text` in one write, even if the bot has redirected its own prints."""
    stdout = sys.stdout
    if stdout and not stdout.closed:
        stdout.flush()
    # The original has no buffer if the bot has detached that, to wrap it in a new stream.
    if (MARKER or stdout is sys.stderr) and sys.__stdout__ and sys.__stdout__.buffer:
        stdout = sys.__stdout__
    print(end=text, file=stdout, flush=True)


def move_for(given: dict[str, Any], answer: Callable[[dict[str, Any]], object]) -> str:
    global turns, state
    turns += 1
    state = given
    return ENCODER.encode(answer(given))


def play_match(answer: Callable[[dict[str, Any]], object]) -> None:
    global turn_started
    import random

    # Under Botbout, seed_turn also seeds NumPy and generators that are created without a seed.
    seed = getattr(sys.modules.get("botbout_host"), "seed_turn", random.seed)
    # This line tells Botbout that the bot is ready for a turn.
    ready = f"{MARKER}\x17\n" if "BOTBOUT_LAUNCH" in os.environ else ""
    if not ready:
        print("No state file is named, so turns are read from stdin.", file=sys.stderr)
    send(ready)
    for line in sys.stdin.buffer:
        turn_started = time.time() * 1000
        turn = json.loads(line)
        os.environ["BOTBOUT_SEED"] = str(turn["seed"])
        os.environ["BOTBOUT_TIME_MS"] = str(turn["time_ms"])
        seed(turn["seed"])
        move = move_for(turn["state"], answer)
        send(f"{MARKER}{move}\n{ready}")
    if not turn_started:
        sys.exit(f"ERROR: give the state file as the one argument: python3 {sys.argv[0]} state.json")
