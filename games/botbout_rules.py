"""A kit for writing a game's rules: subclass Rules, and end the file with serve(YourClass).

Botbout supplies this file to rules that import it and have no copy. Anything that the rules print goes to stderr.
"""

from __future__ import annotations

import json
import os
import sys
from random import Random
from typing import Any, TextIO


class Illegal(Exception):
    """Raise it from `check` or `read`, with a message that tells the bot's author what to do."""


class Forfeit(Exception):
    """Raise it from `on_fault` to make the seat lose the match."""


def lines(send: str, count: int = 1) -> dict[str, Any]:
    """A message whose reply has `count` lines. With 0, no reply is expected."""
    return {"send": send, "lines": count}


def until(send: str, pattern: str) -> dict[str, Any]:
    """A message whose reply ends with the first line that contains a match for the regular expression."""
    return {"send": send, "until": pattern}


class Rules:
    """One match. Only `start`, `load`, `play`, `prompt` and `disguise` may change it."""

    seats: int
    options: dict[str, Any]
    lower_is_better = False
    """Whether the manifest says that a lower score is the better one."""
    seed: int
    random: Random
    """Use it for all randomness, so that the match can be replayed. It starts from `seed`."""
    faults: dict[int, str]
    """During `play` and after it: the kind of fault of each seat whose last move was a fallback."""
    clocks: dict[str, Any]
    """In `prompt` and `play`: move_ms, increment_ms, and banks_ms, which has a number for each seat or is None."""
    time_ms: int
    """In `prompt`: the time that the seat has for this turn."""
    caption = ""
    """A sentence under the picture."""

    def start(self) -> None:
        """Set up the match."""

    def due(self) -> list[int]:
        """The seats that move now, simultaneously. The list is empty once the match is over."""
        raise NotImplementedError("the rules need a method `due`")

    def state(self, seat: int) -> Any:
        """Everything that the seat may know. A text game has `prompt` and `read` instead."""
        return {}

    def legal(self, seat: int) -> list[Any]:
        """The seat's legal moves. If they are too many to list, write `check` and `random_move` instead."""
        raise NotImplementedError("the rules need a method `legal`, or else `check` and `random_move`")

    def play(self, moves: dict[int, Any]) -> None:
        """Play a legal move for each seat that is due."""
        raise NotImplementedError("the rules need a method `play`")

    def scores(self) -> list[float]:
        """Each seat's current score."""
        return [0] * self.seats

    def places(self) -> list[int]:
        """The result: lower is better, and equal places are a tie. For a single player, 1 is a win and 2 is not."""
        merits = [-score if self.lower_is_better else score for score in self.scores()]
        return [1 + sum(other > own for other in merits) for own in merits]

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
        legal = self.legal(seat)
        if move not in legal:
            raise Illegal(f"{json.dumps(move)} is not legal now: choose one of {json.dumps(legal)}")

    def random_move(self, seat: int, chance: Random) -> Any:
        """A random legal move."""
        return chance.choice(self.legal(seat))

    def on_fault(self, seat: int, fault: str, chance: Random) -> Any:
        """The move to play after a fault of the kind `fault`, such as "timeout". It may raise Forfeit instead."""
        return self.random_move(seat, chance)

    def time_limit(self, seat: int) -> float | None:
        """The seconds that the seat has for this turn, or None for the tournament's `move_time`."""
        return None

    def prompt(self, seat: int, fresh: bool) -> list[dict[str, Any]]:
        """In a text game: this turn's messages, made by `lines` and `until`. A fresh bot has just been started."""
        raise NotImplementedError("a text game needs a method `prompt`")

    def read(self, seat: int, replies: list[str]) -> Any:
        """In a text game: convert the replies, one for each message, into a move. It may raise Illegal."""
        return replies[-1].strip()

    def end(self, seat: int, places: list[int]) -> list[dict[str, Any]]:
        """In a text game: the messages that tell the seat that the match is over."""
        return []

    def load(self, state: Any) -> int:
        """Instead of `start`: set up the match that a state shows, and return its seat. This gives bots a simulator.

        Use `self.random` for what the state hides, and set `self.seats` unless there are two.
        """
        raise NotImplementedError("the rules have no method `load`")

    def disguise(self, seat: int, chance: Random) -> None:
        """Re-randomise everything that is hidden from the seat. With this method, `botbout check` looks for leaks."""


def implements(match: Rules, method: str) -> bool:
    """Whether the rules have their own version of an optional method."""
    return getattr(type(match), method) is not getattr(Rules, method)


def position(match: Rules, first: int | None = None) -> dict[str, Any]:
    seats = sorted(match.due(), key=lambda seat: seat != first)
    if not seats:
        return {"scores": match.scores(), "places": match.places()}
    return {"scores": match.scores(), "seats": [turn_of(match, seat) for seat in seats]}


def turn_of(match: Rules, seat: int) -> dict[str, Any]:
    turn = {"seat": seat, "phase": match.phase(seat), "state": match.state(seat)}
    seconds = match.time_limit(seat)
    if seconds is not None:
        turn["time_ms"] = seconds * 1000
    return turn


def configure(match: Rules, request: dict[str, Any]) -> None:
    """Give a new match the settings of its `start` or `load` request."""
    match.seats = request.get("seats", 2)
    match.options = request["options"]
    match.lower_is_better = request.get("lower_is_better", False)
    match.faults = {}
    match.seed = request["seed"]
    match.random = Random(request["seed"])


def begin(match: Rules, request: dict[str, Any]) -> dict[str, Any]:
    configure(match, request)
    first = None
    if request["op"] == "load":
        first = match.load(request["state"])
    else:
        match.start()
    offers = [op for op in ("disguise", "load", "legal", "end") if implements(match, op)]
    return {**position(match, first), "offers": offers}


def take_moves(match: Rules, request: dict[str, Any]) -> dict[int, Any]:
    """Note the faults in a `play` request, and return its moves by seat."""
    moves = {}
    for turn in request["moves"]:
        seat = turn["seat"]
        moves[seat] = turn["move"]
        if turn["fault"]:
            match.faults[seat] = turn["fault"]
        else:
            match.faults.pop(seat, None)
    return moves


def fallback(match: Rules, request: dict[str, Any]) -> dict[str, Any]:
    seat = request.get("seat", 0)
    fault = request.get("fault")
    chance = Random(request["seed"])
    try:
        if fault in (None, "forfeited"):
            return {"move": match.random_move(seat, chance)}
        return {"move": match.on_fault(seat, str(fault), chance)}
    except Forfeit:
        pass
    # The other seats can play on only if there are random moves for this one.
    has_random_moves = implements(match, "legal") or implements(match, "random_move")
    plays_on = match.seats > 2 or request.get("play_on", False)
    if not plays_on or not has_random_moves:
        return {"forfeit": True}
    try:
        return {"forfeit": True, "move": match.random_move(seat, chance)}
    except Forfeit:
        return {"forfeit": True}


def picture(match: Rules, viewer: int | None) -> dict[str, Any]:
    drawn = match.picture(viewer)
    if isinstance(drawn, dict):
        return {"caption": match.caption, **drawn}
    key = "text" if isinstance(drawn, str) else "grid"
    return {key: drawn, "caption": match.caption}


def answer(match: Rules, request: dict[str, Any]) -> dict[str, Any]:
    op = request["op"]
    seat = request.get("seat", 0)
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
        match.play(take_moves(match, request))
        return position(match)
    if op == "random":
        return fallback(match, request)
    if op == "prompt":
        match.time_ms = request["time_ms"]
        return {"messages": match.prompt(seat, request["fresh"])}
    if op == "read":
        return {"move": match.read(seat, request["replies"])}
    if op == "end":
        return {"messages": match.end(seat, request["places"])}
    if op == "disguise":
        match.disguise(seat, Random(request["seed"]))
        return position(match)
    return picture(match, request["viewer"])


def plain(value: Any) -> Any:
    """Convert NumPy's numbers and arrays, which `json` does not know."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"an object of type {type(value).__name__} cannot be sent as JSON")
    return value.tolist()


ENCODER = json.JSONEncoder(separators=(",", ":"), default=plain)


def take_stdout() -> TextIO:
    """Reserve stdout for responses. Anything else that is printed, even by a C library, then goes to stderr."""
    responses = os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding="utf-8")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sys.stdout = sys.stderr
    return responses


def respond(responses: TextIO, response: dict[str, Any]) -> None:
    responses.write(ENCODER.encode(response) + "\n")
    responses.flush()


def serve(rules: type[Rules]) -> None:
    """Answer Botbout's requests until it has no more."""
    responses = take_stdout()
    match = Rules()
    for line in sys.stdin:
        request = json.loads(line)
        if request["op"] in ("start", "load"):
            match = rules()
        try:
            response = answer(match, request)
        except Illegal as why:
            response = {"illegal": str(why)}
        respond(responses, response)
