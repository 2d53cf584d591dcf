"""Reads state.json, calls your strategy and prints its move. You don't need to change or submit this file.

A cell is (row, col) from the top left, and an offset is (down, right). Distances are Manhattan distances.
"""

from __future__ import annotations

from collections import deque
from typing import Any, Callable, Iterable, Tuple

import botbout_core as _core
from botbout_core import param as param
from botbout_core import time_left as time_left

Cell = Tuple[int, int]
Offset = Tuple[int, int]
# The name of an action, and its target as an offset from where the unit stands in that step.
Order = Tuple[str, Offset]

STEPS = 3
MAX_MESSAGE_BYTES = 256
WAIT: Order = ("wait", (0, 0))


def distance(a: Cell, b: Cell) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def shifted(cell: Cell, offset: Offset) -> Cell:
    return (cell[0] + offset[0], cell[1] + offset[1])


def offset_to(start: Cell, target: Cell) -> Offset:
    return (target[0] - start[0], target[1] - start[1])


class Action:
    """One of an entity's actions."""

    def __init__(self, name: str, ready_in: int, rules: dict[str, Any]) -> None:
        self.name = name
        self.ready_in = ready_in  # The first step of a plan, counted from 0, in which it can be used.
        self.moves: bool = rules["moves"]
        self.min_range: int = rules["min_range"]
        self.max_range: int = rules["max_range"]
        self.area: int = rules["area"]
        self.affects: str = rules["affects"]  # "everyone", "enemies" or "allies"
        self.damage: int = rules["damage"]
        self.heal: int = rules["heal"]
        self.effects: list[str] = rules["effects"]  # Keys of State.effects.
        self.cooldown: int = rules["cooldown"]
        self.casting_time: int = rules["casting_time"]

    def reaches(self, start: Cell, target: Cell) -> bool:
        return self.min_range <= distance(start, target) <= self.max_range

    def offsets(self) -> list[Offset]:
        """Every offset within its range."""
        span = range(-self.max_range, self.max_range + 1)
        return [(down, right) for down in span for right in span if self.reaches((0, 0), (down, right))]


class Entity:
    """A unit, or an object if it has no team."""

    def __init__(self, given: dict[str, Any], actions: dict[str, Any]) -> None:
        self.id: str = given["id"]
        self.kind: str = given["kind"]
        self.team: str | None = given["team"]
        self.cell: Cell = (given["cell"][0], given["cell"][1])
        self.hp: int = given["hp"]
        self.max_hp: int = given["max_hp"]
        self.blocking: bool = given["blocking"]
        self.actions = [Action(own["name"], own["ready_in"], actions[own["name"]]) for own in given["actions"]]
        self.effects: dict[str, int] = {effect["name"]: effect["steps_left"] for effect in given["effects"]}
        self.casting: dict[str, Any] | None = given["casting"]  # With "action", "cell" and "steps_left".
        self.busy_steps: int = self.casting["steps_left"] if self.casting else 0


class State:
    """What your unit knows. schemas/tactics/plan-state.json describes each key."""

    def __init__(self, given: dict[str, Any]) -> None:
        self.round: int = given["round"]
        self.round_limit: int = given["round_limit"]
        self.map: list[str] = given["map"]  # map[row][col] is "." floor, "#" wall or "z" zone.
        self.zone: dict[str, int] | None = given["zone"]  # With "points_to_win", "red" and "blue".
        self.effects: dict[str, dict[str, Any]] = given["effects"]  # With "duration", "damage", "heal" and "roots".
        self.messages: list[dict[str, Any]] = given["messages"]  # With "from", "round" and "text".
        self.skipped: list[dict[str, Any]] = given["skipped"]  # With "unit", "step", "action" and "reason".
        self.entities = [Entity(entity, given["actions"]) for entity in given["entities"]]
        self.me = next(entity for entity in self.entities if entity.id == given["you"])
        self.mates = [entity for entity in self.entities if entity.team == self.me.team and entity is not self.me]
        self.enemies = [entity for entity in self.entities if entity.team not in (None, self.me.team)]

    def heard(self) -> list[str]:
        """What your team-mates have said in this round."""
        return [message["text"] for message in self.messages if message["round"] == self.round]

    def zone_cells(self) -> list[Cell]:
        return [(row, col) for row, line in enumerate(self.map) for col, mark in enumerate(line) if mark == "z"]

    def is_open(self, cell: Cell) -> bool:
        """Whether a cell is on the map and is not a wall."""
        row, col = cell
        return 0 <= row < len(self.map) and 0 <= col < len(self.map[0]) and self.map[row][col] != "#"

    def is_free(self, cell: Cell) -> bool:
        """Whether your unit could enter a cell, if nobody else moved."""
        others = (other for other in self.entities if other is not self.me and other.blocking == self.me.blocking)
        return self.is_open(cell) and all(other.cell != cell for other in others)

    def walking_distances(self, goals: Iterable[Cell]) -> dict[Cell, int]:
        """Each cell's distance to the nearest goal, avoiding current obstacles. Unreachable cells are left out."""
        distances = dict.fromkeys(goals, 0)
        queue = deque(distances)
        while queue:
            cell = queue.popleft()
            for offset in ((-1, 0), (1, 0), (0, -1), (0, 1)):
                onward = shifted(cell, offset)
                if onward not in distances and self.is_free(onward):
                    distances[onward] = distances[cell] + 1
                    queue.append(onward)
        return distances


def run_bot(strategy: Callable[[State], tuple[list[Order], str]]) -> None:
    """Play each turn. The strategy returns up to three orders, and a message for team-mates or ""."""

    def answer(given: dict[str, Any]) -> object:
        chosen: tuple[list[Order], str] | None = strategy(State(given))
        if chosen is None:
            return None
        orders, message = chosen
        plan = [{"action": name, "offset": offset} for name, offset in orders + [WAIT] * (STEPS - len(orders))]
        return {"plan": plan, "message": message}

    _core.play(answer)
