"""A bot that times its simulator in its first turn, and prints the turns a second of playouts and of single steps."""

from __future__ import annotations

import sys
import time
from typing import Any, Callable

from botbout_core import play
from botbout_simulator import Position, load

timed: list[float] = []


def rate(work: Callable[[], int]) -> float:
    """The best of five rounds of `work`, which returns the turns that it played."""
    rates = []
    for _ in range(5):
        started, turns = time.perf_counter(), 0
        while time.perf_counter() - started < 0.2:
            turns += work()
        rates.append(turns / (time.perf_counter() - started))
    return max(rates)


def stepper(root: Position) -> Callable[[], int]:
    """What plays one match again from `root`, with a request for each move."""
    position, moves = root.copy(), []
    while not position.is_over:
        moves.append(position.random_moves()[0])
        position.play(moves[-1])

    def replay() -> int:
        position = root.copy()
        for move in moves:
            position.play(move)
        position.drop()
        return len(moves)

    return replay


def choose(state: dict[str, Any]) -> Any:
    root = load(state)
    if not timed:
        timed.extend([rate(lambda: root.playouts(50)["turns"]), rate(stepper(root))])
        print(timed, file=sys.stderr)
    return root.random_moves()[0]


play(choose)
