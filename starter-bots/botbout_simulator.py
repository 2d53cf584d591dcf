"""Ask the game's real rules what would happen. You need not change or submit this file.

    position = load()                       # This turn, with a guess at whatever is hidden.
    for move in position.moves():
        points = position.after(move).playouts(20)["points"][position.seat]

A move is what your bot would print, such as {"action": "UP"}. A position lasts until the turn ends.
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
    """The rules refuse a move. The position is as it was."""


def _connect() -> tuple[BinaryIO, BinaryIO]:
    command = os.environ.get("BOTBOUT_SIMULATOR")
    if not command:
        raise RuntimeError(
            "there is no simulator: the game has none, or the organiser turned it off."
            " Outside a match, set BOTBOUT_SIMULATOR to `botbout simulate GAME`"
        )
    (its_stdin, requests), (answers, its_stdout) = os.pipe(), os.pipe()
    # Importing subprocess would take longer than starting the simulator.
    ends = [(os.POSIX_SPAWN_DUP2, its_stdin, 0), (os.POSIX_SPAWN_DUP2, its_stdout, 1)]
    os.posix_spawn("/bin/sh", ["sh", "-c", f"exec {command}"], os.environ, file_actions=ends)
    os.close(its_stdin)
    os.close(its_stdout)
    return open(requests, "wb"), open(answers, "rb")


def ask(**request: object) -> Any:
    """Send one request of the simulator's protocol, and return its answer."""
    global _pipes
    requests, answers = _pipes = _pipes or _connect()
    requests.write(f"{_core.ENCODER.encode(request)}\n".encode())
    requests.flush()
    answer = json.loads(answers.readline().decode() or '{"error": "it has ended; stderr may say why"}')
    if "illegal" in answer:
        raise Illegal(answer["illegal"])
    if "error" in answer:
        raise RuntimeError(f"the simulator: {answer['error']}")
    return answer


class Position:
    """A moment of an imagined match."""

    def __init__(self, answer: dict[str, Any]) -> None:
        self.id: int = answer["id"]
        self.is_over: bool = answer["seat"] is None
        self.seat: int = -1 if self.is_over else answer["seat"]  # The seat to move.
        self.phase: str | None = answer["phase"]
        self.scores: list[float] = answer["scores"]
        self.places: list[int] | None = answer["places"]  # Once it is over: 1 for a winner.

    def moves(self, most: int = 1000) -> list[Any]:
        """The legal moves. If there are more than `most`, or the game cannot list them, up to `most` random ones."""
        moves: list[Any] | None = ask(op="moves", id=self.id)["moves"]
        return self.random_moves(most) if moves is None or len(moves) > most else moves

    def random_moves(self, count: int = 1) -> list[Any]:
        """Up to `count` different legal moves."""
        return list(ask(op="random", id=self.id, count=count)["moves"])

    def play(self, move: object) -> None:
        """Play a move here."""
        vars(self).update(vars(Position(ask(op="play", id=self.id, move=move))))

    def after(self, move: object) -> Position:
        """A new position, in which the move has been played."""
        return Position(ask(op="play", id=self.id, move=move, copy=True))

    def copy(self, seed: int | None = None) -> Position:
        """A position that goes on as this one would; with a seed, its coming chance is drawn anew."""
        return Position(ask(op="copy", id=self.id, seed=seed))

    def state(self) -> Any:
        """What the seat to move would be given."""
        return ask(op="state", id=self.id).get("state")

    def playouts(self, count: int, depth: int | None = None, repeat: float = 0) -> dict[str, Any]:
        """Play on at random `count` times, for at most `depth` moves. Has each seat's mean "points" and "scores".

        In VGDL, `repeat` is the chance that a seat keeps its direction.
        """
        return dict(ask(op="playouts", id=self.id, count=count, depth=depth, repeat=repeat))

    def drop(self) -> None:
        """Free its memory before the turn ends."""
        ask(op="drop", id=self.id)


def load(state: object = None, seed: int | None = None) -> Position:
    """The position that a state shows; without one, this turn's. Each seed is another guess at what is hidden."""
    global _turn
    if _pipes and _turn != _core.turns:
        ask(op="drop")
    _turn = _core.turns
    state, seed = _core.state if state is None else state, random.getrandbits(31) if seed is None else seed
    return Position(ask(op="load", state=state, seed=seed))


def start(seed: int, seats: int | None = None) -> Position:
    """The beginning of a match, for training outside one."""
    return Position(ask(op="start", seed=seed, seats=seats))
