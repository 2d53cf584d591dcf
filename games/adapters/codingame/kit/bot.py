"""A CodinGame bot to start from. A bot from the game's own page, in any language, can play in its place.

The game's statement says what the input holds, and which actions there are. What `choose` prints goes to stderr.
"""

from __future__ import annotations

import contextlib
import os
import sys


def choose(lines: list[str]) -> str:
    """`lines` is this turn's input. On the first turn, it starts with the game's initial input."""
    return "WAIT"


# Once you know the game's input, you can read it line by line with input() instead.
while turn := os.read(0, 1 << 20):
    with contextlib.redirect_stdout(sys.stderr):
        action = choose(turn.decode().splitlines())
    print(action, flush=True)
