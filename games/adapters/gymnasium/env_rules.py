"""The rules that Gymnasium's and PettingZoo's environments have in common."""

from __future__ import annotations

import dataclasses
import json
import random
import re
from random import Random
from typing import Any

import gymnasium
import numpy
from botbout_rules import ENCODER, Illegal, Rules
from env_actions import action_name
from env_frames import FrameBudget
from env_values import decode_space, encode, encode_space, parse_action

MAX_QUOTED_LENGTH = 100
TERMINAL_COLOURS = re.compile(r"\x1b\[[0-9;]*m")


@dataclasses.dataclass
class AgentTurn:
    """What an agent is told when it has to act."""

    agent: Any
    observation: Any
    reward: float
    action_mask: Any
    action_space: Any


def find_mask(observation: Any, info: Any) -> Any:
    for holder in (observation, info):
        if isinstance(holder, dict) and "action_mask" in holder:
            return holder["action_mask"]
    return None


def usable_mask(turn: AgentTurn) -> Any:
    """The mask of a Discrete space, in the form that `sample` takes, unless it allows nothing."""
    if turn.action_mask is None or not isinstance(turn.action_space, gymnasium.spaces.Discrete):
        return None
    mask = (numpy.asarray(turn.action_mask) != 0).astype(numpy.int8)
    return mask if mask.any() else None


def quote(action: Any) -> str:
    text = json.dumps(action)
    return text if len(text) <= MAX_QUOTED_LENGTH else text[:MAX_QUOTED_LENGTH] + "..."


class EnvironmentRules(Rules):
    """One episode. A seat's score is the sum of its rewards."""

    env: Any

    def reset(self, seed: int) -> None:
        """Create and reset `env`, and offer the first turns."""
        raise NotImplementedError

    def step(self, actions: dict[int, Any]) -> None:
        """Step `env`, add to `totals`, and offer the next turns."""
        raise NotImplementedError

    def start(self) -> None:
        self.totals = [0.0] * self.seats
        self.turns: dict[int, AgentTurn] = {}
        self.steps = 0
        self.last_observations: dict[int, Any] = {}
        # What each seat played in the last step, in words.
        self.last_actions: dict[int, str] = {}
        self.frames = FrameBudget()
        # Some environments pass the seed to code that takes only 31 bits, and some use the global generators.
        seed = self.options["reset_seed"] if self.options["reset_seed"] >= 0 else self.seed % 2**31
        random.seed(seed)
        numpy.random.seed(seed)
        self.reset(seed)

    def due(self) -> list[int]:
        return list(self.turns) if self.steps < self.options["max_steps"] else []

    def state(self, seat: int) -> dict[str, Any]:
        turn = self.turns[seat]
        return {
            "agent": encode(turn.agent),
            "observation": encode(turn.observation),
            "reward": turn.reward,
            "action_mask": encode(turn.action_mask),
            "action_space": encode_space(turn.action_space),
        }

    def parse(self, seat: int, move: dict[str, Any]) -> Any:
        space = self.turns[seat].action_space
        try:
            return parse_action(space, move["action"])
        except (ValueError, OverflowError) as why:
            raise Illegal(f"{quote(move['action'])} is not an action of {space}: {why}") from None

    def check(self, seat: int, move: dict[str, Any]) -> None:
        self.parse(seat, move)

    def random_move(self, seat: int, chance: Random) -> Any:
        turn = self.turns[seat]
        # A copy, since the environment may draw from its own space's generator.
        space = decode_space(encode_space(turn.action_space))
        space.seed(chance.getrandbits(31))
        return json.loads(ENCODER.encode({"action": space.sample(usable_mask(turn))}))

    def play(self, moves: dict[int, Any]) -> None:
        actions = {seat: self.parse(seat, move) for seat, move in moves.items()}
        self.last_actions = {seat: self.describe(seat, action) for seat, action in actions.items()}
        self.turns = {}
        self.steps += 1
        self.step(actions)

    def offer(self, seat: int, turn: AgentTurn) -> None:
        self.turns[seat] = turn
        self.last_observations[seat] = turn.observation

    def scores(self) -> list[float]:
        return self.totals

    def describe(self, seat: int, action: Any) -> str:
        """The action's name, or else its value with the numbers rounded."""
        name = action_name(self.env.unwrapped, self.turns[seat].action_space, action)
        return name or quote(json.loads(ENCODER.encode(action), parse_float=lambda text: round(float(text), 2)))

    def observation_text(self, seat: int) -> str:
        if seat not in self.last_observations:
            return "No observation yet."
        observation = self.last_observations[seat]
        with numpy.printoptions(precision=3, suppress=True, threshold=200):
            if isinstance(observation, dict):
                return "\n".join(f"{key}:\n{value}" for key, value in observation.items())
            return str(observation)

    def rendering(self) -> dict[str, Any]:
        mode = getattr(self.env.unwrapped, "render_mode", None)
        if mode == "ansi":
            return {"text": TERMINAL_COLOURS.sub("", str(self.env.render()))}
        if mode != "rgb_array":
            return {}
        try:
            return self.frames.at(self.steps, not self.due(), self.env.render)
        except gymnasium.error.DependencyNotInstalled:
            return {}

    def picture(self, viewer: int | None) -> dict[str, Any]:
        """A rendering shows the whole environment, so a seat's view has only its own observation and action."""
        shown = [seat for seat in self.last_actions if viewer in (None, seat)]
        caption = "; ".join(f"{{seat {seat}}}: {self.last_actions[seat]}" for seat in shown)
        # Nothing tells an important step from the many others.
        story = {"caption": caption, "notable": False, "measure": "Reward"}
        if viewer is not None:
            return {"text": self.observation_text(viewer), **story}
        text = self.observation_text(min(self.turns or self.last_actions, default=0))
        return {"text": text, **story, **self.rendering()}
