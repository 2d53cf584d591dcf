"""Plays a game of kaggle-environments step by step. A move is the action that the agent returns."""

from __future__ import annotations

import copy
import itertools
import json
import random
import sys
from typing import Any

from botbout_driver import to_json
from botbout_engine import keeping_random_state, parse_reply
from botbout_rules import ENCODER, Illegal, Rules, lines, serve
from kaggle_environment import load_library, observation_of, validator_of
from kaggle_library import random_action
from kaggle_picture import describe_step, draw_for_seat, draw_for_spectator

FAILED_STATUSES = ("ERROR", "INVALID", "TIMEOUT")
INVALID_PREFIX = "Invalid Action: "
# What a game raises on an action that passes its schema but has the wrong form, such as 3.0 for a column.
ACTION_ERRORS = (TypeError, ValueError, LookupError, AttributeError, OverflowError)


def configuration_from(options: dict[str, Any]) -> dict[str, Any]:
    """A negative seed leaves it to the game to draw one, which follows from the match's seed."""
    configuration = {key: value for key, value in options.items() if key != "environment"}
    for key in ("seed", "randomSeed"):
        if configuration.get(key, 0) < 0:
            del configuration[key]
    return configuration


def seed_globals(seed: int) -> None:
    random.seed(seed)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed % 2**32)


class Kaggle(Rules):
    def start(self) -> None:
        self.library = load_library(self.options["environment"])
        seed_globals(self.seed)
        self.environment = self.library.make(self.options["environment"], configuration_from(self.options))
        # At a table of a size that the game lacks, the spare players drop out at their first move.
        self.environment.reset(min(count for count in self.environment.specification.agents if count >= self.seats))

        self.action_schema = {
            **self.library.utils.schemas.state.properties.action,
            **self.environment.specification.action,
        }
        self.validator = validator_of(self.action_schema)
        # The seats that have failed. Some games overwrite their status when the match ends.
        self.failed: set[int] = set()
        # The library rejects some actions only during a step, when their turns are over. Each such seat gets one more
        # turn, which fails with this message.
        self.rejections: dict[int, str] = {}
        # The library says why it rejects an action only in its debug messages.
        self.debug_messages: list[str] = []
        self.environment.debug_print = self.debug_messages.append
        self.last_moves: dict[int, Any] = {}
        # The last observation that each seat was due to answer. As JSON, it is safe from the game's later changes.
        self.seen: dict[int, str] = {}
        self.observe()

    def observe(self) -> None:
        for seat in self.active_seats():
            self.seen[seat] = ENCODER.encode(observation_of(self.environment, seat))

    def last_seen(self, seat: int) -> Any:
        return self.library.utils.structify(json.loads(self.seen.get(seat, "null")))

    def due(self) -> list[int]:
        return sorted(self.rejections) or self.active_seats()

    def active_seats(self) -> list[int]:
        return [seat for seat in range(self.seats) if self.environment.state[seat].status == "ACTIVE"]

    def prompt(self, seat: int, fresh: bool) -> list[dict[str, Any]]:
        banks_ms = self.clocks["banks_ms"]
        request = {
            "game": self.options["environment"],
            "bank": banks_ms[seat] / 1000 if banks_ms else 0,
            "configuration": {**self.environment.configuration, "actTimeout": self.clocks["move_ms"] / 1000},
        }
        if seat in self.rejections:
            request["rejected"] = self.last_moves[seat]
        # Encoding the observation is the slowest part of a turn, so its JSON is reused.
        other_fields = ENCODER.encode(request).removeprefix("{")
        return [lines(f'{{"observation":{self.seen[seat]},{other_fields}\n')]

    def read(self, seat: int, replies: list[str]) -> Any:
        if seat in self.rejections:
            raise Illegal(self.rejections[seat])
        return parse_reply(replies[-1])

    def check(self, seat: int, move: Any) -> None:
        action = self.library.utils.default_schema(self.action_schema, copy.deepcopy(move))
        # None is also the move after a fault, and the library decides what becomes of it.
        error = None if move is None else next(self.validator.iter_errors(action), None)
        if error:
            raise Illegal(f"the agent returned {json.dumps(move)[:200]}, which is not an action: {error.message[:200]}")

    def random_move(self, seat: int, chance: random.Random) -> Any:
        configuration = self.library.utils.structify(self.environment.configuration)
        with keeping_random_state():
            seed_globals(chance.getrandbits(53))
            return to_json(random_action(self.last_seen(seat), configuration))

    def on_fault(self, seat: int, fault: str, chance: random.Random) -> Any:
        """No action is played. The library is told of the fault in `play`, and takes the seat out of the game."""
        return None

    def action_of(self, seat: int, moves: dict[int, Any]) -> Any:
        if seat >= self.seats:
            return RuntimeError("the seat is empty")
        if seat not in moves or seat not in self.faults:
            return moves.get(seat)
        self.failed.add(seat)
        is_timeout = self.faults[seat] == "timeout"
        return self.library.errors.DeadlineExceeded() if is_timeout else RuntimeError(self.faults[seat])

    def step(self, actions: list[Any], movers: list[int]) -> dict[int, str]:
        """If the game chokes on some actions, put out the fewest seats without whose actions it does not.

        Return those seats, each with the exception.
        """
        problem = ""
        for count in range(len(movers) + 1):
            for culprits in itertools.combinations(movers, count):
                rejected = RuntimeError("the game cannot read the action")
                self.debug_messages.clear()
                try:
                    # The library works on a copy of the state, so a step that fails can be tried again.
                    self.environment.step([rejected if seat in culprits else each for seat, each in enumerate(actions)])
                except ACTION_ERRORS as error:
                    if count == len(movers):
                        raise
                    problem = f"{type(error).__name__}: {error}"
                else:
                    return dict.fromkeys(culprits, problem)
        raise AssertionError("the last attempt either returns or raises")

    def invalid_actions(self, movers: list[int]) -> dict[int, str]:
        """The seats whose actions the last step called invalid, each with the reason if the game gave one."""
        seats = [seat for seat in movers if self.environment.state[seat].status == "INVALID"]
        reasons = [line.removeprefix(INVALID_PREFIX) for line in self.debug_messages if line.startswith(INVALID_PREFIX)]
        if len(reasons) != len(seats):
            reasons = ["it is invalid"] * len(seats)
        return dict(zip(seats, reasons))

    def play(self, moves: dict[int, Any]) -> None:
        if self.rejections:
            self.rejections = {}
            return
        movers = sorted(moves)
        players = range(len(self.environment.state))
        unreadable = self.step([self.action_of(seat, moves) for seat in players], movers)
        for seat, reason in {**self.invalid_actions(movers), **unreadable}.items():
            if seat not in self.failed:
                action = json.dumps(moves[seat])[:200]
                self.rejections[seat] = f"the game rejected the agent's last action, {action}: {reason[:200]}"
        self.failed.update(self.rejections)
        self.failed.update(seat for seat in movers if self.environment.state[seat].status in FAILED_STATUSES)
        self.last_moves = moves
        self.observe()

    def scores(self) -> list[float]:
        """The rewards. A seat that failed has none, so it gets the lowest reward, or 0 if that is lower."""
        rewards = [player.reward for player in self.environment.state[: self.seats]]
        lowest = min([0, *(reward for reward in rewards if reward is not None)])
        return [lowest if reward is None else reward for reward in rewards]

    def places(self) -> list[int]:
        if self.seats == 1:
            return [2 if self.failed else 1]
        ranks = [(seat not in self.failed, score) for seat, score in enumerate(self.scores())]
        return [1 + sum(other > own for other in ranks) for own in ranks]

    def picture(self, viewer: int | None) -> dict[str, Any]:
        moves = {seat: move for seat, move in self.last_moves.items() if viewer in (None, seat)}
        caption = describe_step(moves, self.failed)
        if viewer is None:
            picture = draw_for_spectator(self.environment)
            picture["out"] = sorted(self.failed.union(picture.get("out", [])))
        else:
            picture = draw_for_seat(self.environment, self.last_seen(viewer))
        # An event on the board says more than the moves do, unless one of them was a fault.
        if picture.get("caption") and self.failed.isdisjoint(moves):
            caption = picture["caption"]
        return {**picture, "caption": caption, "measure": "Reward", "notable": False}


serve(Kaggle)
