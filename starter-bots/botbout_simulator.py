"""Simulates moves with the game's real rules. You don't need to change or submit this file.

    position = load()                       # This turn, with a guess at whatever is hidden.
    for move in position.moves():
        points = position.after(move).playouts(20)["points"][position.seat]

A move is what your bot would print, such as {"action": "UP"}. A position is valid until the turn ends.
"""

from __future__ import annotations

import json
import os
import random

import botbout_core as _core

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

_pipes: tuple[BinaryIO, BinaryIO] | None = None
_turn = 0


class Illegal(Exception):
    """The rules rejected a move. The position is unchanged."""


def _connect() -> tuple[BinaryIO, BinaryIO]:
    command = os.environ.get("BOTBOUT_SIMULATOR")
    if not command:
        raise RuntimeError(
            "there is no simulator: the game has none, or the organiser turned it off."
            " Outside a match, set BOTBOUT_SIMULATOR to `botbout simulate GAME`"
        )
    child_stdin, requests = os.pipe()
    answers, child_stdout = os.pipe()
    # Importing subprocess would take longer than starting the simulator.
    ends = [(os.POSIX_SPAWN_DUP2, child_stdin, 0), (os.POSIX_SPAWN_DUP2, child_stdout, 1)]
    os.posix_spawn("/bin/sh", ["sh", "-c", f"exec {command}"], os.environ, file_actions=ends)
    os.close(child_stdin)
    os.close(child_stdout)
    return open(requests, "wb"), open(answers, "rb")


def ask(**request: object) -> Any:
    """Send one request of the simulator's protocol, and return its answer."""
    global _pipes
    if _pipes is None:
        _pipes = _connect()
    requests, answers = _pipes
    requests.write(f"{_core.ENCODER.encode(request)}\n".encode())
    requests.flush()
    answer = json.loads(answers.readline().decode() or '{"error": "it has ended; stderr may say why"}')
    if "illegal" in answer:
        raise Illegal(answer["illegal"])
    if "error" in answer:
        raise RuntimeError(f"the simulator: {answer['error']}")
    return answer


class Position:
    """A position in a simulated match."""

    def __init__(self, answer: dict[str, Any]) -> None:
        self.id: int = answer["id"]
        self.is_over: bool = answer["seat"] is None
        self.seat: int = -1 if self.is_over else answer["seat"]  # The seat to move.
        self.phase: str | None = answer["phase"]
        self.scores: list[float] = answer["scores"]
        self.places: list[int] | None = answer["places"]  # Set once the match is over. A winner's place is 1.

    def moves(self, most: int = 1000) -> list[Any]:
        """The legal moves. If there are more than `most`, or the game cannot list them, up to `most` random ones."""
        moves: list[Any] | None = ask(op="moves", id=self.id)["moves"]
        return self.random_moves(most) if moves is None or len(moves) > most else moves

    def random_moves(self, count: int = 1) -> list[Any]:
        """Up to `count` different legal moves."""
        return list(ask(op="random", id=self.id, count=count)["moves"])

    def play(self, move: object) -> None:
        """Play a move in this position."""
        played = Position(ask(op="play", id=self.id, move=move))
        vars(self).update(vars(played))

    def after(self, move: object) -> Position:
        """A new position, in which the move has been played."""
        return Position(ask(op="play", id=self.id, move=move, copy=True))

    def copy(self, seed: int | None = None) -> Position:
        """An exact copy of this position. With a seed, the copy gets different future random events."""
        return Position(ask(op="copy", id=self.id, seed=seed))

    def state(self) -> Any:
        """The state that the seat to move would get."""
        return ask(op="state", id=self.id).get("state")

    def playouts(self, count: int, depth: int | None = None, repeat: float = 0) -> dict[str, Any]:
        """Run `count` random playouts of at most `depth` moves. Return each seat's mean "points" and "scores".

        In VGDL, `repeat` is the probability that a seat keeps its direction.
        """
        return dict(ask(op="playouts", id=self.id, count=count, depth=depth, repeat=repeat))

    def drop(self) -> None:
        """Free its memory before the turn ends."""
        ask(op="drop", id=self.id)


def load(state: object = None, seed: int | None = None) -> Position:
    """The position for a state, by default this turn's. Each seed gives a different guess at what is hidden."""
    global _turn
    if _pipes and _turn != _core.turns:
        ask(op="drop")
    _turn = _core.turns
    if state is None:
        state = _core.state
    if seed is None:
        seed = random.getrandbits(31)
    return Position(ask(op="load", state=state, seed=seed))


def start(seed: int, seats: int | None = None) -> Position:
    """The beginning of a match, for training outside one."""
    return Position(ask(op="start", seed=seed, seats=seats))
