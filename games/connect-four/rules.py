"""The rules of Connect Four. Botbout sends one JSON request a line, and reads one JSON answer a line.

The same seed and moves must give the same match, so use the seeds in the requests for all randomness.
Print debugging to stderr only.
"""

from __future__ import annotations

import json
import random
import sys
from typing import Any

DISCS = ["red", "yellow"]
EMPTY = "empty"


class Match:
    def __init__(self, rows: int, columns: int) -> None:
        self.board = [[EMPTY] * columns for _ in range(rows)]
        self.seat = 0
        self.winner: int | None = None
        self.last = "{seat 0} begins."
        self.four: list[tuple[int, int]] = []
        self.last_disc = ""
        self.longest = [0, 0]

    def load(self, state: dict[str, Any]) -> None:
        """Restore the position from a seat's state. This lets bots use the simulator."""
        self.board = state["board"]
        self.seat = DISCS.index(state["you"])

    def open_columns(self) -> list[int]:
        return [column for column, top in enumerate(self.board[0]) if top == EMPTY]

    def status(self) -> dict[str, Any]:
        """Who moves next and what that seat sees, or else the result."""
        if self.winner is not None:
            return {"places": [1 if seat == self.winner else 2 for seat in (0, 1)]}
        if not self.open_columns():
            return {"places": [1, 1]}
        state = {"you": DISCS[self.seat], "board": self.board, "legal": self.open_columns()}
        return {"seat": self.seat, "state": state}

    def play(self, move: dict[str, Any]) -> dict[str, Any]:
        """Apply a move that has passed the schema. An illegal one must change nothing."""
        column = int(move["column"])
        if column not in self.open_columns():
            return {"illegal": f"column {column} is full or off the board: choose one of {self.open_columns()}"}
        row = max(row for row, cells in enumerate(self.board) if cells[column] == EMPTY)
        self.board[row][column] = DISCS[self.seat]
        self.last_disc = f"{column} {row}"
        self.last = f"{{seat {self.seat}}} drops a disc in column {column}."
        for down, right in [(0, 1), (1, 0), (1, 1), (1, -1)]:
            ahead = self.run(row, column, down, right)
            behind = self.run(row, column, -down, -right)
            self.longest[self.seat] = max(self.longest[self.seat], behind + 1 + ahead)
            if ahead + behind >= 3:
                self.winner = self.seat
                self.last = f"{{seat {self.seat}}} connects four with a disc in column {column}."
                self.four = [(column + step * right, row + step * down) for step in (-behind, ahead)]
        self.seat = 1 - self.seat
        return self.status()

    def run(self, row: int, column: int, down: int, right: int) -> int:
        """How many of the mover's discs follow this cell in one direction."""
        row += down
        column += right
        inside = 0 <= row < len(self.board) and 0 <= column < len(self.board[0])
        if not inside or self.board[row][column] != DISCS[self.seat]:
            return 0
        return 1 + self.run(row, column, down, right)

    def picture(self) -> dict[str, Any]:
        """Shapes for the replay viewer, and a grid of short strings for a terminal."""
        width = len(self.board[0])
        height = len(self.board)
        cells = [(x, y, cell) for y, cells in enumerate(self.board) for x, cell in enumerate(cells)]
        shapes: list[dict[str, Any]] = [{"w": width, "h": height, "colour": "#e9b93a"}]
        shapes += [{"shape": "circle", "x": x, "y": y, "colour": "#fff8e3"} for x, y, _ in cells]
        for x, y, cell in cells:
            if cell != EMPTY:
                disc = {"shape": "circle", "x": x, "y": y, "from": [x, -1], "id": f"{x} {y}", "seat": DISCS.index(cell)}
                shapes.append(disc)
                if disc["id"] == self.last_disc:
                    shapes.append({**disc, "shape": "ring", "id": f"last {x} {y}", "size": 0.5, "colour": "white"})
        shapes += [{"shape": "line", "points": self.four, "size": 0.15, "colour": "white"}]
        grid = [[{EMPTY: "", "red": "X", "yellow": "O"}[cell] for cell in cells] for cells in self.board]
        labels = {"column_labels": list(range(width)), "row_labels": list(range(height))}
        board = {"width": width, "height": height, "shapes": shapes, **labels, "grid": grid, "graph": self.longest}
        return {**board, "caption": self.last, "measure": "Longest line", "sides": ["moves first", "moves second"]}


def main() -> None:
    match = Match(0, 0)
    for line in sys.stdin:
        request = json.loads(line)
        if request["op"] in ("start", "load"):
            match = Match(request["options"]["rows"], request["options"]["columns"])
            if request["op"] == "load":
                match.load(request["state"])
            answer = {**match.status(), "offers": ["load", "legal"]}
        elif request["op"] == "legal":
            answer = {"moves": [{"column": column} for column in match.open_columns()]}
        elif request["op"] == "play":
            answer = match.play(request["move"])
        elif request["op"] == "random":
            answer = {"move": {"column": random.Random(request["seed"]).choice(match.open_columns())}}
        else:
            answer = match.picture()
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
