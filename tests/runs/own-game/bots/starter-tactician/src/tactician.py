"""Completes its own line of four, or else blocks the rival's, or else plays near the middle."""

import json
import random
import sys

with open(sys.argv[1]) as file:
    state = json.load(file)
cells = {(row, column): disc for row, discs in enumerate(state["board"]) for column, disc in enumerate(discs)}


def completes(column: int, disc: str) -> bool:
    row = max(row for (row, other), found in cells.items() if other == column and found == "empty")
    for down, right in [(0, 1), (1, 0), (1, 1), (1, -1)]:
        line = [step == 0 or cells.get((row + step * down, column + step * right)) == disc for step in range(-3, 4)]
        if any(all(line[start : start + 4]) for start in range(4)):
            return True
    return False


def merit(column: int) -> float:
    rival = "yellow" if state["you"] == "red" else "red"
    from_middle = abs(column - (len(state["board"][0]) - 1) / 2)
    return 1000 * completes(column, state["you"]) + 100 * completes(column, rival) - from_middle + 3 * random.random()


print(json.dumps({"column": max(state["legal"], key=merit)}))
