"""A kit for the rules of a game: write a subclass of Rules, and end the file with serve(YourClass).

Botbout supplies this file to rules that import it and have no copy. What the rules print goes to stderr.
"""

from __future__ import annotations

import json
import sys
from random import Random
from typing import Any


class Illegal(Exception):
    """Raise it from `check` or `read`, with words that tell the bot's author what to do."""


def lines(send: str, count: int = 1) -> dict[str, Any]:
    """A message whose reply has `count` lines. With 0 it has none."""
    return {"send": send, "lines": count}


def until(send: str, pattern: str) -> dict[str, Any]:
    """A message whose reply ends with the first line in which the regular expression is found."""
    return {"send": send, "until": pattern}


class Rules:
    """One match. Only `start`, `load`, `play`, `prompt` and `disguise` may change it."""

    seats: int
    options: dict[str, Any]
    random: Random
    """The source of all chance, so that the match can be replayed."""
    faults: dict[int, str]
    """During `play` and after it: for each seat whose last move was a fallback, why, such as "timeout"."""
    clocks: dict[str, Any]
    """In `prompt` and `play`: move_ms, increment_ms, and banks_ms, which has a number for each seat or is None."""
    caption = ""
    """A sentence under the picture."""

    def start(self) -> None:
        """Set up the match."""

    def due(self) -> list[int]:
        """The seats that move now, all at once. None do once the match is over."""
        raise NotImplementedError("the rules need a method `due`")

    def state(self, seat: int) -> Any:
        """All that the seat may know. A game of text has `prompt` and `read` in its place."""
        return {}

    def legal(self, seat: int) -> list[Any]:
        """The seat's legal moves. If they are too many to list, write `check` and `random_move` in its place."""
        raise NotImplementedError("the rules need a method `legal`, or else `check` and `random_move`")

    def play(self, moves: dict[int, Any]) -> None:
        """Play a legal move for each seat that is due."""
        raise NotImplementedError("the rules need a method `play`")

    def scores(self) -> list[float]:
        """A number for each seat, as the match stands."""
        return [0] * self.seats

    def places(self) -> list[int]:
        """The result: lower is better, and equals tie. Alone, 1 is a win and 2 is not."""
        scores = self.scores()
        return [1 + sum(other > own for other in scores) for own in scores]

    def picture(self, viewer: int | None) -> str | list[list[str]] | dict[str, Any]:
        """Text, a grid of short strings, or a dictionary with shapes or an SVG.

        A viewer sees only what that seat may know.
        """
        return f"Scores: {self.scores()}" if viewer is None else json.dumps(self.state(viewer))

    def phase(self, seat: int) -> str | None:
        """The name of the seat's phase, if the manifest has several."""
        return None

    def check(self, seat: int, move: Any) -> None:
        """Raise Illegal unless the move, which has passed its schema, is legal."""
        if move not in (legal := self.legal(seat)):
            raise Illegal(f"{json.dumps(move)} is not legal now: choose one of {json.dumps(legal)}")

    def random_move(self, seat: int, chance: Random) -> Any:
        """A legal move to play in place of a faulty one."""
        return chance.choice(self.legal(seat))

    def prompt(self, seat: int, fresh: bool) -> list[dict[str, Any]]:
        """In a game of text: this turn's messages, made by `lines` and `until`. A fresh bot has just been started."""
        raise NotImplementedError("a game of text needs a method `prompt`")

    def read(self, seat: int, replies: list[str]) -> Any:
        """In a game of text: the move that the replies mean, one reply for each message. It may raise Illegal."""
        return replies[-1].strip()

    def load(self, state: Any) -> int:
        """In place of `start`: set up the match that a state shows, and return its seat. With this, bots can search.

        Draw what the state hides from `self.random`, and set `self.seats` unless there are two.
        """
        raise NotImplementedError("the rules have no method `load`")

    def disguise(self, seat: int, chance: Random) -> None:
        """Draw anew all that the seat may not know. With this method, `botbout check` looks for leaks."""


def position(match: Rules, first: int | None = None) -> dict[str, Any]:
    seats = sorted(match.due(), key=lambda seat: seat != first)
    due = [{"seat": seat, "phase": match.phase(seat), "state": match.state(seat)} for seat in seats]
    return {"scores": match.scores(), **({"seats": due} if due else {"places": match.places()})}


def begin(match: Rules, request: dict[str, Any]) -> dict[str, Any]:
    match.seats, match.options, match.faults = request.get("seats", 2), request["options"], {}
    match.random, first = Random(request["seed"]), None
    if request["op"] == "load":
        first = match.load(request["state"])
    else:
        match.start()
    offers = [op for op in ("disguise", "load", "legal") if getattr(type(match), op) is not getattr(Rules, op)]
    return {**position(match, first), "offers": offers}


def answer(match: Rules, request: dict[str, Any]) -> dict[str, Any]:
    op, seat = request["op"], request.get("seat", 0)
    if "clocks" in request:
        match.clocks = request["clocks"]
    if op in ("start", "load"):
        return begin(match, request)
    if op == "legal":
        return {"moves": match.legal(seat)}
    if op == "check":
        match.check(seat, request["move"])
        return {}
    if op == "play":
        for one in request["moves"]:
            match.faults.pop(one["seat"], None)
            match.faults.update({one["seat"]: one["fault"]} if one["fault"] else {})
        match.play({one["seat"]: one["move"] for one in request["moves"]})
        return position(match)
    if op == "random":
        return {"move": match.random_move(seat, Random(request["seed"]))}
    if op == "prompt":
        return {"messages": match.prompt(seat, request["fresh"])}
    if op == "read":
        return {"move": match.read(seat, request["replies"])}
    if op == "disguise":
        match.disguise(seat, Random(request["seed"]))
        return position(match)
    drawn = match.picture(request["viewer"])
    if isinstance(drawn, dict):
        return {"caption": match.caption, **drawn}
    return {"text" if isinstance(drawn, str) else "grid": drawn, "caption": match.caption}


def serve(rules: type[Rules]) -> None:
    """Answer Botbout's requests until it has no more."""
    answers, sys.stdout, match = sys.stdout, sys.stderr, Rules()
    for line in sys.stdin:
        request = json.loads(line)
        if request["op"] in ("start", "load"):
            match = rules()
        try:
            reply = answer(match, request)
        except Illegal as why:
            reply = {"illegal": str(why)}
        print(end=json.dumps(reply, separators=(",", ":")) + "\n", file=answers, flush=True)
