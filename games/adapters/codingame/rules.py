"""Plays a game whose referee was built on the CodinGame SDK. A move is the text that the bot printed."""

from __future__ import annotations

import json
import re
from random import Random
from typing import Any, ClassVar

from botbout_rules import Illegal, Rules, lines, serve
from sdk_referee import Request, SdkReferee

TIMEOUT = {"timeout": True}
"""The move after any fault. The referee decides what it costs."""
LONGEST_REPLY = 10_000
"""The number of characters that the SDK's own runner reads from a bot."""
JAVA_LINE_BREAKS = re.compile("[\r\x85\u2028\u2029]")
"""The referee would read what follows one of these as a command."""
COLOUR_TAGS = re.compile("¤[A-Z]+¤|§[A-Z]+§")


def property_line(key: str, value: Any) -> str:
    """A game parameter in the syntax of Java's properties, whose escapes are those of JSON."""
    return f"{json.dumps(key)[1:-1]}={json.dumps(value)[1:-1] if isinstance(value, str) else json.dumps(value)}"


class CodinGame(Rules):
    running: ClassVar[list[SdkReferee]] = []

    def start(self) -> None:
        league = self.options["league"]
        if not isinstance(league, int) or league < 1:
            raise SystemExit("the option `league` must be a whole number from 1")
        if not isinstance(self.options["parameters"], dict):
            raise SystemExit("the option `parameters` must be a table, such as { width = 12 }")
        parameters = {"seed": self.seed, **self.options["parameters"]}

        while self.running:
            self.running.pop().stop()
        self.referee = SdkReferee(league, self.seats, [property_line(*item) for item in parameters.items()])
        self.running.append(self.referee)
        self.unsent = [""] * self.seats
        self.last_turns = [""] * self.seats
        self.last_seat: int | None = None
        self.last_move = ""
        self.skip_to_a_move()

    def skip_to_a_move(self) -> None:
        """Answer the requests that need no output, such as frames of animation. Their input waits for the next turn."""
        while request := self.referee.request:
            self.unsent[request.seat] += request.text
            if request.line_count > 0:
                return
            self.referee.send_output([])

    @property
    def request(self) -> Request:
        assert self.referee.request
        return self.referee.request

    def due(self) -> list[int]:
        return [self.request.seat] if self.referee.request else []

    def time_limit(self, seat: int) -> float | None:
        return self.request.time_ms / 1000 if self.options["referee_times"] else None

    def prompt(self, seat: int, fresh: bool) -> list[dict[str, Any]]:
        return [lines(self.unsent[seat], self.request.line_count)]

    def read(self, seat: int, replies: list[str]) -> str:
        printed = replies[-1].split("\n")[: self.request.line_count]
        return "\n".join(line.rstrip("\r") for line in printed)

    def check(self, seat: int, move: Any) -> None:
        if move == TIMEOUT:
            return
        count = self.request.line_count
        if not isinstance(move, str) or move.count("\n") + 1 != count:
            raise Illegal(f"the referee expects {count} line{'s' * (count > 1)} of text")
        if len(move) > LONGEST_REPLY:
            raise Illegal(f"the reply is longer than {LONGEST_REPLY:,} characters")

    def random_move(self, seat: int, chance: Random) -> Any:
        return TIMEOUT

    def play(self, moves: dict[int, Any]) -> None:
        [(seat, move)] = moves.items()
        self.last_seat = seat
        self.last_move = "no output" if move == TIMEOUT else move
        self.last_turns[seat] = f"Output:\n{self.last_move}\n\nInput:\n{self.unsent[seat]}"
        self.unsent[seat] = ""
        self.referee.summary.clear()
        if move == TIMEOUT:
            self.referee.send_timeout()
        else:
            self.referee.send_output(JAVA_LINE_BREAKS.sub(" ", move).split("\n"))
        self.skip_to_a_move()

    def scores(self) -> list[float]:
        return self.referee.scores

    def picture(self, viewer: int | None) -> dict[str, Any]:
        # The summary is written for spectators, so a seat sees only its own input and output.
        if viewer is not None:
            return {"text": self.last_turns[viewer]}
        if self.last_seat is None:
            return {"text": ""}
        summary = COLOUR_TAGS.sub("", " ".join(self.referee.summary))
        caption = re.sub(r"\$([0-7])", r"{seat \1}", summary) or f"{{seat {self.last_seat}}}: {self.last_move}"
        return {"text": self.last_turns[self.last_seat], "caption": caption}


serve(CodinGame)
