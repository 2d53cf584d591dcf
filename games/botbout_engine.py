"""A kit for hosting an engine that runs its own game loop: subclass Engine, and end the file with serve(YourClass).

The engine gets stand-ins for its agents. Each call on a stand-in is one of that seat's turns: its arguments are pickled
and sent to the bot's driver, and JSON comes back. Nothing from a bot is ever unpickled.

Each match runs in a fork of the rules program, so it starts with clean globals. While the engine waits inside a call,
that call answers Botbout's requests. A replay runs the engine again, and gives it the recorded results.
"""

from __future__ import annotations

import base64
import contextlib
import dataclasses
import functools
import io
import json
import os
import pickle
import random
import re
import signal
import sys
import threading
import time
import traceback
from random import Random
from typing import Any, Callable, Iterator, NoReturn, Sequence, TextIO

import botbout_driver
import botbout_rules
from botbout_driver import time_left_ms, time_left_seconds, to_json
from botbout_rules import Forfeit, Illegal, Rules, implements

__all__ = ["Call", "Engine", "Forfeit", "Illegal", "StandIn", "serve", "time_left_ms", "time_left_seconds"]

# A restarted bot is sent its earlier calls again, up to this many bytes of them.
MAX_HISTORY_BYTES = 1 << 20
MAX_QUOTED_MOVES = 12
MAX_SUMMARY_LENGTH = 600
MEMORY_ADDRESS = re.compile(r" at 0x[0-9a-f]+")


@dataclasses.dataclass
class Call:
    """A call that the engine has made on a stand-in."""

    seat: int
    method: str
    args: list[Any]
    kwargs: dict[str, Any]
    kind: str
    """"move" for a method in `Engine.moves`, "call" for one in `Engine.calls`, or "create"."""


class Engine(Rules):
    """One match of an engine. Write `run`, and `legal` or `parse`. The other methods are optional."""

    moves: Sequence[str] = ()
    """The names of the agents' methods that return a move."""
    calls: Sequence[str] = ()
    """The names of their other methods. A submission may leave these out."""
    agent_class: type | None = None
    """The class that stand-ins claim to be, for an engine that uses isinstance."""
    call: Call
    """The call that the engine is waiting for."""

    def run(self, bots: list[Any]) -> Sequence[float] | None:
        """Play a match between `bots`, a stand-in for each seat, and return the scores."""
        raise NotImplementedError("the engine needs a method `run`")

    def create(self, bot: Any, name: str, /, *args: Any, **kwargs: Any) -> Any:
        """Call the bot's class or function `name`. The result stays in its sandbox, and you get a stand-in for it."""
        return host.create(bot, name, args, kwargs)

    def prepare(self, call: Call) -> None:
        """Change a call's arguments before they are sent, for example to hide what the seat may not know."""

    def parse(self, seat: int, move: Any) -> Any:
        """Convert a bot's JSON into what the engine expects. Any exception makes the move illegal."""
        if not implements(self, "legal"):
            return move
        legal = list(self.legal(seat))
        if not legal:
            return None
        for candidate in legal:
            if to_json(candidate) == move:
                return candidate
        choices = [json.dumps(to_json(candidate)) for candidate in legal[:MAX_QUOTED_MOVES]]
        more = ", ..." if len(legal) > MAX_QUOTED_MOVES else ""
        raise Illegal(f"{describe_result(self.call, move)}, but the legal moves are {', '.join(choices)}{more}")

    def random_move(self, seat: int, chance: Random) -> Any:
        """A random legal move. Without `legal`, none is known, so the seat forfeits."""
        if not implements(self, "legal"):
            raise Forfeit
        return chance.choice(list(self.legal(seat)) or [None])

    def scores(self) -> list[float]:
        return host.final_scores or [0] * self.seats

    def picture(self, viewer: int | None) -> str | list[list[str]] | dict[str, Any]:
        seats = range(self.seats) if viewer is None else [viewer]
        return "\n".join(f"seat {seat}: {describe_last_move(seat)}" for seat in seats)


def describe_last_move(seat: int) -> str:
    if seat not in host.last_moves:
        return "no move yet"
    method, move = host.last_moves[seat]
    return f"{method} -> {json.dumps(move)}"


def describe_result(call: Call, move: Any) -> str:
    return f"`{call.method}` returned {'None' if move is None else json.dumps(move)[:200]}"


class StandIn:
    """Stands for an object in a bot's sandbox. Attributes that you set on it stay with the engine."""

    __iter__ = None

    def __init__(self, seat: int, address: tuple[Any, ...]) -> None:
        self._botbout_seat = seat
        self._botbout_address = address
        self._botbout_items: dict[Any, StandIn] = {}

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name in host.engine.moves:
            return functools.partial(host.call, self, name, "move")
        if name in host.engine.calls:
            return functools.partial(host.call, self, name, "call")
        raise AttributeError(f"the stand-in has no `{name}`: list it in `moves` or `calls`, or set it in `run`")

    def __dir__(self) -> list[str]:
        return [*vars(self), *host.engine.moves, *host.engine.calls]

    def __getitem__(self, index: int | str) -> StandIn:
        return self._botbout_items.setdefault(index, StandIn(self._botbout_seat, (*self._botbout_address, index)))

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return host.engine.agent_class or StandIn

    def __reduce_ex__(self, _protocol: object) -> tuple[Any, ...]:
        return botbout_driver.resolve, (self._botbout_seat, self._botbout_address)

    def __copy__(self) -> StandIn:
        return self

    def __deepcopy__(self, _memo: object) -> StandIn:
        return self

    def __repr__(self) -> str:
        return f"<seat {self._botbout_seat}>"


class ArgumentPickler(pickle.Pickler):
    def reducer_override(self, obj: Any) -> Any:
        if callable(obj) and getattr(obj, "__module__", None) == "__main__":
            raise pickle.PicklingError(f"{obj!r} is defined in the rules program, which bots do not get")
        return NotImplemented


def encode_arguments(call: Call) -> str:
    pickled = io.BytesIO()
    try:
        ArgumentPickler(pickled, protocol=4).dump((call.args, call.kwargs))
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise TypeError(f"cannot send the arguments of `{call.method}`: {error}. Replace them in `prepare`") from None
    return base64.b64encode(pickled.getvalue()).decode()


def summarise(call: Call) -> str:
    """The call in a short form that a person can read, and that is the same in a replay."""
    arguments = [repr(value) for value in call.args]
    arguments += [f"{name}={value!r}" for name, value in call.kwargs.items()]
    listed = MEMORY_ADDRESS.sub("", ", ".join(arguments))
    if len(listed) > MAX_SUMMARY_LENGTH:
        listed = listed[:MAX_SUMMARY_LENGTH] + "..."
    return f"{call.method}({listed})"


def parse_small_integer(digits: str) -> int:
    if len(digits) > 18:
        raise ValueError("an integer has too many digits")
    return int(digits)


def parse_reply(line: str) -> Any:
    """The value in a driver's reply. A bot can forge the reply, so refuse anything that a record could not hold."""
    try:
        reply = json.loads(line, parse_int=parse_small_integer)
        json.dumps(reply, allow_nan=False, ensure_ascii=False).encode()
        error = reply.get("error")
    except (ValueError, RecursionError, AttributeError) as invalid:
        raise Illegal(f"its reply is not usable JSON ({invalid})") from None
    if error:
        raise Illegal(str(error))
    return reply.get("value")


class EngineClock:
    """Stops the engine's timers while it waits for a bot. A timeout of its own would not repeat in a replay."""

    def __init__(self) -> None:
        self.read = time.monotonic
        self.paused_seconds = 0.0

    def install(self) -> None:
        replacements = {
            id(clock): self.without_pauses(clock) for clock in (time.time, time.monotonic, time.perf_counter)
        }
        # This also covers modules that have done `from time import time`.
        for module in list(sys.modules.values()):
            names = getattr(module, "__dict__", {})
            for name in ("time", "monotonic", "perf_counter", "default_timer", "timer"):
                if id(names.get(name)) in replacements:
                    names[name] = replacements[id(names[name])]

    def without_pauses(self, clock: Callable[[], float]) -> Callable[[], float]:
        return lambda: clock() - self.paused_seconds

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        alarm = signal.setitimer(signal.ITIMER_REAL, 0)
        started = self.read()
        yield
        self.paused_seconds += self.read() - started
        signal.setitimer(signal.ITIMER_REAL, *alarm)


CLOCK = EngineClock()


@contextlib.contextmanager
def keeping_random_state() -> Iterator[None]:
    """A replay makes other requests than the match did, so they must not advance the global generators."""
    numpy_random = sys.modules.get("numpy.random")
    state = random.getstate()
    numpy_state = numpy_random.get_state() if numpy_random else None
    try:
        yield
    finally:
        random.setstate(state)
        if numpy_random:
            numpy_random.set_state(numpy_state)


def crash() -> NoReturn:
    """Report an exception in the adapter. If the engine caught it, the engine would blame the bot."""
    traceback.print_exc()
    sys.stderr.flush()
    os._exit(1)


class EngineHost(Rules):
    """Presents a running engine to Botbout as the rules of a text game."""

    def __init__(self, engine: Engine, responses: TextIO, next_match: int) -> None:
        self.engine = engine
        self.responses = responses
        # The pipe on which the next match's `start` request is handed to the parent process.
        self.next_match = next_match
        self.lock = threading.RLock()
        self.objects_created = 0
        # The request for the pending call. It is None once the engine has finished.
        self.request: dict[str, Any] | None = None
        # For each seat, the requests that were not moves. They rebuild a restarted bot.
        self.history: dict[int, list[dict[str, Any]]] = {}
        self.history_bytes: dict[int, int] = {}
        # The engine's own object for the pending call's fallback move, if one was chosen.
        self.fallback: list[Any] = []
        self.last_moves: dict[int, tuple[str, Any]] = {}
        self.final_scores: list[float] = []

    def run_match(self, request: dict[str, Any]) -> NoReturn:
        botbout_rules.configure(self, request)
        botbout_rules.configure(self.engine, request)
        self.engine.faults = self.faults
        # Under Botbout, seed_turn also seeds NumPy, and generators that are created without a seed.
        seed_globals = getattr(sys.modules.get("botbout_host"), "seed_turn", random.seed)
        seed_globals(Random(f"globals {self.seed}").getrandbits(53))

        scores = self.engine.run([StandIn(seat, (0,)) for seat in range(self.seats)])
        if scores is not None:
            self.final_scores = [float(score) for score in scores]
        elif type(self.engine).scores is Engine.scores:
            raise TypeError("`run` must return a score for each seat, unless the engine has a method `scores`")
        self.request = None
        self.answer_requests()
        raise RuntimeError("a move was played after the end of the match")

    def create(self, bot: StandIn, name: str, args: Sequence[Any], kwargs: dict[str, Any]) -> StandIn:
        self.objects_created += 1
        self.call(bot, name, "create", *args, **kwargs)
        return StandIn(bot._botbout_seat, (self.objects_created,))

    def call(self, target: StandIn, method: str, kind: str, /, *args: Any, **kwargs: Any) -> Any:
        """Make the call a turn, and return its result."""
        call = Call(target._botbout_seat, method, list(args), kwargs, kind)
        with self.lock, CLOCK.paused():
            try:
                self.engine.call = call
                self.engine.prepare(call)
                self.request = self.request_for(call, target)
                return self.answer_requests()
            except Exception:
                crash()

    def request_for(self, call: Call, target: StandIn) -> dict[str, Any]:
        request = {"call": summarise(call), "seat": call.seat, "kind": call.kind, "on": target._botbout_address}
        if call.kind == "create":
            request["number"] = self.objects_created
        return {**request, "method": call.method, "pickle": encode_arguments(call)}

    def result_of(self, request: dict[str, Any]) -> Any:
        """What the pending call returns to the engine for a `play` request. It may raise Illegal."""
        call = self.engine.call
        move = request["move"]
        if call.kind == "move":
            result = self.fallback.pop() if self.fallback else self.parsed(move)
            self.last_moves[call.seat] = (call.method, move)
        else:
            result = move
            self.remember(call.seat)
        botbout_rules.take_moves(self, {"moves": [{**request, "seat": call.seat}]})
        return result

    def parsed(self, move: Any) -> Any:
        try:
            return self.engine.parse(self.engine.call.seat, move)
        except Illegal as illegal:
            why = str(illegal)
        except Exception as error:
            why = f"{describe_result(self.engine.call, move)}, which is not a move ({type(error).__name__}: {error})"
        raise Illegal(f"{why} (is a `return` missing?)" if move is None else why)

    def remember(self, seat: int) -> None:
        assert self.request
        self.history_bytes[seat] = self.history_bytes.get(seat, 0) + len(json.dumps(self.request))
        if self.history_bytes[seat] <= MAX_HISTORY_BYTES:
            self.history.setdefault(seat, []).append(self.request)

    def answer_requests(self) -> Any:
        """Send the position, and answer requests until one plays a legal move. Return the pending call's result."""
        botbout_rules.respond(self.responses, self.position())
        for line in sys.stdin:
            request = json.loads(line)
            if request["op"] == "start":
                with os.fdopen(self.next_match, "w") as parent:
                    parent.write(line)
                break
            if "clocks" in request:
                self.engine.clocks = request["clocks"]
            try:
                if request["op"] == "play":
                    with keeping_random_state():
                        return self.result_of(request)
                response = self.answer(request)
            except Illegal as why:
                response = {"illegal": str(why)}
            botbout_rules.respond(self.responses, response)
        sys.stderr.flush()
        os._exit(0)

    def position(self) -> dict[str, Any]:
        if self.request is None:
            return {"scores": self.scores(), "places": self.places()}
        return {"scores": self.scores(), **botbout_rules.turn_of(self, self.engine.call.seat)}

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        if request["op"] == "picture":
            with keeping_random_state():
                return botbout_rules.picture(self.engine, request["viewer"])
        if request["op"] == "random":
            with keeping_random_state():
                return self.choose_fallback(request)
        return botbout_rules.answer(self, request)

    def choose_fallback(self, request: dict[str, Any]) -> dict[str, Any]:
        if self.engine.call.kind != "move":
            return {"move": None}
        response = botbout_rules.fallback(self.engine, request)
        if "move" in response:
            self.fallback = [response["move"]]
            response["move"] = to_json(response["move"])
        return response

    def phase(self, seat: int) -> str:
        return "move" if self.engine.call.kind == "move" else "call"

    def time_limit(self, seat: int) -> float | None:
        return self.engine.time_limit(seat)

    def scores(self) -> list[float]:
        return self.final_scores or self.engine.scores()

    def places(self) -> list[int]:
        return self.engine.places() if implements(self.engine, "places") else super().places()

    def prompt(self, seat: int, fresh: bool) -> list[dict[str, Any]]:
        assert self.request
        earlier = self.history.get(seat, []) if fresh else []
        requests = [{**request, "time_ms": self.time_ms} for request in [*earlier, self.request]]
        if fresh and self.engine.call.kind == "move":
            # A new process has extra time to start, which an honest bot should not spend on its search.
            requests[-1]["search_ms"] = self.usual_time_ms(seat)
        return [botbout_rules.lines(json.dumps(request) + "\n") for request in requests]

    def usual_time_ms(self, seat: int) -> float:
        seconds = self.time_limit(seat)
        limit_ms: float = self.clocks["move_ms"] if seconds is None else seconds * 1000
        banks_ms: list[float] | None = self.clocks["banks_ms"]
        return limit_ms + (banks_ms[seat] if banks_ms else 0)

    def read(self, seat: int, replies: list[str]) -> Any:
        return parse_reply(replies[-1])


# The match that this process plays.
host: EngineHost


def serve(engine: type[Engine]) -> None:
    """Play the matches that Botbout starts, each in a fork of this process."""
    global host
    responses = botbout_rules.take_stdout()
    CLOCK.install()
    start = sys.stdin.readline()
    while start:
        from_match, to_parent = os.pipe()
        child = os.fork()
        if child == 0:
            os.close(from_match)
            host = EngineHost(engine(), responses, to_parent)
            host.run_match(json.loads(start))
        os.close(to_parent)
        with os.fdopen(from_match) as pipe:
            start = pipe.readline()
        _, status = os.waitpid(child, 0)
        if status != 0:
            sys.exit(1)
