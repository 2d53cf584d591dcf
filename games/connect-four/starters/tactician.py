"""Completes its own line of four, or else blocks the rival's, or else plays near the middle."""

from __future__ import annotations

import random
from typing import Any

from botbout_core import play


def completes(board: list[list[str]], column: int, disc: str) -> bool:
    cells = {(row, other): found for row, discs in enumerate(board) for other, found in enumerate(discs)}
    row = max(row for row, discs in enumerate(board) if discs[column] == "empty")
    for down, right in [(0, 1), (1, 0), (1, 1), (1, -1)]:
        line = [step == 0 or cells.get((row + step * down, column + step * right)) == disc for step in range(-3, 4)]
        if any(all(line[start : start + 4]) for start in range(4)):
            return True
    return False


def merit(state: dict[str, Any], column: int) -> float:
    board = state["board"]
    rival = "yellow" if state["you"] == "red" else "red"
    lines = 1000 * completes(board, column, state["you"]) + 100 * completes(board, column, rival)
    return lines - abs(column - (len(board[0]) - 1) / 2) + 3 * random.random()


play(lambda state: {"column": max(state["legal"], key=lambda column: merit(state, column))})
