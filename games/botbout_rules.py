"""A kit for writing a game's rules: subclass Rules, and end the file with serve(YourClass).

Botbout supplies this file to rules that import it and have no copy. Anything that the rules print goes to stderr.
"""

from __future__ import annotations

import binascii
import functools
import io
import json
import os
import pickle
import sys
from random import Random
from typing import Any, Iterator, TextIO

MAX_SAVED_BYTES = 256 << 10
"""A search keeps thousands of saved matches, so a larger one is replayed instead."""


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
        return places_by_score(self.scores(), self.lower_is_better)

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


def places_by_score(scores: list[float], lower_is_better: bool) -> list[int]:
    merits = [-score if lower_is_better else score for score in scores]
    return [1 + sum(other > own for other in merits) for own in merits]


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
    if "load" in offers:
        offers += ["save", "playouts"]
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


def save(match: Rules) -> str | None:
    """The match as text for `restore`, or None if it cannot be saved."""
    try:
        pickled = pickle.dumps(match)
    except Exception:  # Whatever the rules hold may refuse in its own way.
        return None
    return binascii.b2a_base64(pickled).decode() if len(pickled) <= MAX_SAVED_BYTES else None


def restore(request: dict[str, Any]) -> Rules:
    match: Rules = pickle.loads(binascii.a2b_base64(request["saved"]))
    if "seed" in request:
        match.random.seed(request["seed"])
    return match


class MatchPickler(pickle.Pickler):
    """Leaves out the match's generator, which would take as long to unpickle as several moves take to play."""

    def __init__(self, file: io.BytesIO, generator: Random) -> None:
        super().__init__(file)
        self.generator = generator

    def reducer_override(self, value: object) -> Any:
        return (playout_generator, ()) if value is self.generator else NotImplemented


@functools.lru_cache
def playout_generator() -> Random:
    return Random(0)


def copies(match: Rules, count: int) -> Iterator[Rules]:
    """`count` matches like this one, of which the last is itself. The others share `playout_generator()`."""
    if count > 1:
        file = io.BytesIO()
        MatchPickler(file, match.random).dump(match)
        for _ in range(count - 1):
            yield pickle.loads(file.getvalue())
    yield match


def play_out(match: Rules, chosen: dict[int, Any], depth: int, chance: Random) -> dict[str, Any]:
    """Play up to `depth` random moves. Some seats may already have `chosen` theirs for the first tick."""
    has_own_random_move = implements(match, "random_move")
    moves = dict(chosen)
    turns = 0
    while seats := match.due():
        for seat in seats:
            if seat in moves:
                continue
            if turns == depth:
                return {"turns": turns, "scores": match.scores()}
            if has_own_random_move:
                moves[seat] = match.random_move(seat, chance)
            else:
                # This is several times faster than `chance.choice`.
                legal = match.legal(seat)
                moves[seat] = legal[int(chance.random() * len(legal))]
            turns += 1
        match.play(moves)
        moves = {}
    scores = match.scores()
    places = match.places() if implements(match, "places") else places_by_score(scores, match.lower_is_better)
    return {"turns": turns, "scores": scores, "places": places}


def playouts(match: Rules, request: dict[str, Any]) -> dict[str, Any]:
    chosen = take_moves(match, request)
    chance = Random(request["seed"])
    for generator in (match.random, playout_generator()):
        generator.seed(chance.getrandbits(53))
    return {"playouts": [play_out(copy, chosen, request["depth"], chance) for copy in copies(match, request["count"])]}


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
    if op == "save":
        return {"saved": save(match)}
    if op == "playouts":
        return playouts(match, request)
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
        if request["op"] == "restore":
            match = restore(request)
            respond(responses, {})
            continue
        if request["op"] in ("start", "load"):
            match = rules()
        try:
            response = answer(match, request)
        except Illegal as why:
            response = {"illegal": str(why)}
        respond(responses, response)
