"""Reads state.json, calls your function and prints its move. You don't need to change or submit this file."""

from __future__ import annotations

import os
import random
from typing import Any, Callable

import botbout_core as _core
from botbout_core import param as param
from botbout_core import time_left as time_left

# What each action adds to (x, y). Y grows downwards.
STEPS = {"UP": (0, -1), "LEFT": (-1, 0), "DOWN": (0, 1), "RIGHT": (1, 0)}


class Sprite:
    """One thing in the level. Positions are in cells, and are fractional while it is between two cells."""

    def __init__(self, data: dict[str, Any], info: dict[str, Any]) -> None:
        self.type: str = data["type"]
        self.x: float = data["x"]
        self.y: float = data["y"]
        self.cell = (int((self.x + 0.5) // 1), int((self.y + 0.5) // 1))  # The nearest cell.
        self.facing: tuple[float, ...] = tuple(data.get("facing", (0, 0)))
        self.speed: float = data.get("speed", 0)
        self.size: tuple[float, ...] = tuple(data.get("size", (1, 1)))
        self.seat: int | None = data.get("seat")  # Only avatars have a seat.
        self.category: str = info.get("category", "avatar")  # avatar, npc, resource, portal, static or movable
        self.touch: str = info.get("touch", "nothing")  # What touching it does: nothing, blocks, rewards or harms
        self.target: bool = info.get("target", False)  # Whether it is worth shooting at.


class State:
    """What you can see before a tick. Only a long-lived bot keeps its variables between turns."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.raw = data
        self.game: str = data["game"]
        self.level: int = data["level"]
        self.tick: int = data["tick"]
        self.width: int = data["width"]
        self.height: int = data["height"]
        self.seat: int = data["seat"]
        self.scores: list[int] = data["scores"]
        self.actions: list[str] = data["actions"]
        self.avatar = Sprite({**data["avatar"], "seat": self.seat}, {})
        self.health: int = data["avatar"]["health"]
        self.resources: dict[str, int] = data["avatar"]["resources"]
        # Every sprite that you can see, other than your own avatar.
        self.sprites = [Sprite(it, data["types"][it["type"]]) for it in data["sprites"] if it.get("seat") != self.seat]

    def cells(self, touch: str) -> set[tuple[int, int]]:
        """The cells of the sprites whose touch "blocks", "rewards" or "harms"."""
        return {sprite.cell for sprite in self.sprites if sprite.touch == touch}

    def inside(self, cell: tuple[int, int]) -> bool:
        """Whether a cell is in the level."""
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height


def step(cell: tuple[int, int], action: str) -> tuple[int, int]:
    """The cell that an action leads to."""
    right, down = STEPS.get(action, (0, 0))
    return (cell[0] + right, cell[1] + down)


def run_bot(choose: Callable[[State], str]) -> None:
    """Play each turn: read the state and print the action that `choose` returns."""

    def answer(data: dict[str, Any]) -> object:
        # Seeding makes the bot play the same moves when the match is replayed.
        random.seed(os.environ.get("BOTBOUT_SEED"))
        return {"action": choose(State(data))}

    _core.play(answer)
