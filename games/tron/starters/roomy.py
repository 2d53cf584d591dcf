"""Rides to where it has the most room, keeps clear of other cycles, and otherwise hugs the walls."""

from __future__ import annotations

import random
from typing import Any

from botbout_core import play

STEPS = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
ENOUGH_ROOM = 150


def around(x: int, y: int) -> set[tuple[int, int]]:
    return {(x + right, y + down) for right, down in STEPS.values()}


def move(state: dict[str, Any]) -> dict[str, str]:
    free = {(x, y) for y, row in enumerate(state["board"]) for x, cell in enumerate(row) if cell == "."}
    rivals = [head for seat, head in enumerate(state["heads"]) if head and seat != state["you"]]
    x, y = state["heads"][state["you"]]

    def merit(direction: str) -> tuple[int, bool, int, float]:
        goal = (x + STEPS[direction][0], y + STEPS[direction][1])
        # A flood fill from the goal counts the reachable cells.
        room = {goal}
        edge = {goal}
        while edge and len(room) < ENOUGH_ROOM:
            neighbours = {cell for near in edge for cell in around(*near)}
            edge = (neighbours & free) - room
            room |= edge
        is_clear = not any(goal in around(*head) for head in rivals)
        return min(len(room), ENOUGH_ROOM), is_clear, -len(around(*goal) & free), random.random()

    return {"direction": max(state["safe"] or ["up"], key=merit)}


play(move)
