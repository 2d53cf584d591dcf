"""A bot that times Tron's simulator against the imported rules in its first turn, and prints the rates."""

from __future__ import annotations

import json
import runpy
import statistics
import sys
from random import Random
from typing import Any, Callable

import botbout_rules
from botbout_core import play, time_left
from botbout_simulator import Position, load

ROUNDS = 5
MS_PER_ROUND = 300
PLAYOUTS = 50
DEEP_TICKS = 40

rates: dict[str, float] = {}


def rate(work: Callable[[], int]) -> float:
    """The units of work that it does per second of the time that a bot is charged."""
    started = time_left()
    done = 0
    while started - time_left() < MS_PER_ROUND:
        done += work()
    return 1000 * done / (started - time_left())


def imported_playouts(state: dict[str, Any]) -> Callable[[], int]:
    """The fastest way to do without the simulator: each playout loads the state, and nothing is copied."""
    classes: list[Any] = []
    setattr(botbout_rules, "serve", classes.append)  # noqa: B010
    runpy.run_path("rules.py")
    chance = Random(1)

    def work() -> int:
        turns = 0
        for _ in range(PLAYOUTS):
            match = classes[0]()
            match.load(state)
            while seats := match.due():
                match.play({seat: chance.choice(match.legal(seat)) for seat in seats})
                turns += len(seats)
            match.places()
        return turns

    return work


def after_tick(position: Position) -> Position:
    for _seat in range(2):
        position = position.after(position.random_moves()[0])
    return position


def deep_position(root: Position) -> Position:
    while True:
        position = root
        for _ in range(DEEP_TICKS):
            position = after_tick(position)
            if position.is_over:
                break
        else:
            return position


def copier(position: Position) -> Callable[[], int]:
    """Plays one tick in copies of `position`."""
    first = position.random_moves()[0]
    second = position.after(first).random_moves()[0]

    def work() -> int:
        position.after(first).after(second)
        return 2

    return work


def choose(state: dict[str, Any]) -> Any:
    root = load(state)
    if not rates:
        works: dict[str, Callable[[], int]] = {
            "playouts": lambda: root.playouts(PLAYOUTS)["turns"],
            "imported": imported_playouts(state),
            "root_copies": copier(root),
            "deep_copies": copier(deep_position(root)),
        }
        rounds = [{name: rate(work) for name, work in works.items()} for _ in range(ROUNDS)]
        rates.update({name: statistics.median(measured[name] for measured in rounds) for name in works})
        print(json.dumps(rates), file=sys.stderr)
    return root.random_moves()[0]


play(choose)
