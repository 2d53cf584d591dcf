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
        self.last_moves: dict[int, Any] = {}
        # The last observation that each seat was due to answer. As JSON, it is safe from the game's later changes.
        self.seen: dict[int, str] = {}
        self.observe()

    def observe(self) -> None:
        for seat in self.due():
            self.seen[seat] = ENCODER.encode(observation_of(self.environment, seat))

    def last_seen(self, seat: int) -> Any:
        return self.library.utils.structify(json.loads(self.seen.get(seat, "null")))

    def due(self) -> list[int]:
        return [seat for seat in range(self.seats) if self.environment.state[seat].status == "ACTIVE"]

    def prompt(self, seat: int, fresh: bool) -> list[dict[str, Any]]:
        banks_ms = self.clocks["banks_ms"]
        bank = banks_ms[seat] / 1000 if banks_ms else 0
        request = {
            "game": self.options["environment"],
            "observation": {**observation_of(self.environment, seat), "remainingOverageTime": bank},
            "configuration": {**self.environment.configuration, "actTimeout": self.clocks["move_ms"] / 1000},
        }
        return [lines(ENCODER.encode(request) + "\n")]

    def read(self, seat: int, replies: list[str]) -> Any:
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

    def step(self, actions: list[Any], movers: list[int]) -> None:
        """If the game chokes on some actions, put out the fewest seats without whose actions it does not."""
        for count in range(len(movers) + 1):
            for culprits in itertools.combinations(movers, count):
                rejected = RuntimeError("the game cannot read the action")
                try:
                    # The library works on a copy of the state, so a step that fails can be tried again.
                    self.environment.step([rejected if seat in culprits else each for seat, each in enumerate(actions)])
                except ACTION_ERRORS:
                    if count == len(movers):
                        raise
                else:
                    self.failed.update(culprits)
                    return

    def play(self, moves: dict[int, Any]) -> None:
        players = range(len(self.environment.state))
        self.step([self.action_of(seat, moves) for seat in players], sorted(moves))
        state = self.environment.state
        self.failed.update(seat for seat in moves if state[seat].status in FAILED_STATUSES)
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
            return {**draw_for_spectator(self.environment), "caption": caption}
        return {**draw_for_seat(self.environment, self.last_seen(viewer)), "caption": caption}


serve(Kaggle)
