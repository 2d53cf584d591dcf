"""The rules of Tron. All cycles ride at once and leave a wall behind them. Those that ride longest win."""

from __future__ import annotations

import math
from typing import Any

from botbout_rules import Rules, serve

STEPS = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
FREE = "."


class Tron(Rules):
    def start(self) -> None:
        width, height = self.options["width"], self.options["height"]
        if not all(isinstance(side, int) and 8 <= side <= 200 for side in (width, height)):
            raise ValueError("width and height are whole numbers from 8 to 200")
        self.board = [[FREE] * width for _ in range(height)]
        self.heads: dict[int, tuple[int, int]] = {}
        self.trails: dict[int, list[tuple[int, int]]] = {}
        turned = self.random.random()  # The cycles start evenly round an ellipse, which the seed turns.
        for seat in range(self.seats):
            angle = math.tau * (turned + seat / self.seats)
            self.enter(seat, int(width * (0.5 + 0.35 * math.cos(angle))), int(height * (0.5 + 0.35 * math.sin(angle))))

    def load(self, state: dict[str, Any]) -> int:
        self.board, self.seats = [list(row) for row in state["board"]], len(state["heads"])
        self.heads, self.trails = {seat: (at[0], at[1]) for seat, at in enumerate(state["heads"]) if at}, {}
        return int(state["you"])

    def enter(self, seat: int, x: int, y: int) -> None:
        self.heads[seat], self.board[y][x] = (x, y), str(seat)
        self.trails.setdefault(seat, []).append((x, y))

    def due(self) -> list[int]:
        return list(self.heads) if len(self.heads) > 1 else []

    def ahead(self, seat: int, direction: str) -> tuple[int, int]:
        (x, y), (right, down) = self.heads[seat], STEPS[direction]
        return x + right, y + down

    def is_free(self, x: int, y: int) -> bool:
        return 0 <= y < len(self.board) and 0 <= x < len(self.board[y]) and self.board[y][x] == FREE

    def safe(self, seat: int) -> list[str]:
        return [direction for direction in STEPS if self.is_free(*self.ahead(seat, direction))]

    def state(self, seat: int) -> dict[str, Any]:
        heads = [self.heads.get(other) for other in range(self.seats)]
        return {"you": seat, "heads": heads, "board": ["".join(row) for row in self.board], "safe": self.safe(seat)}

    def legal(self, seat: int) -> list[Any]:
        """What a fallback and a simulator choose from: it crashes only if it must."""
        return [{"direction": direction} for direction in self.safe(seat) or STEPS]

    def check(self, seat: int, move: Any) -> None:
        """Any direction is legal, even one into a wall."""

    def play(self, moves: dict[int, Any]) -> None:
        goals = {seat: self.ahead(seat, move["direction"]) for seat, move in moves.items()}
        out = [seat for seat, cell in goals.items() if not self.is_free(*cell) or [*goals.values()].count(cell) > 1]
        self.heads = {}
        for seat in sorted(goals.keys() - out):
            self.enter(seat, *goals[seat])
        self.caption = " ".join(f"{{seat {seat}}} crashes." for seat in out)

    def scores(self) -> list[float]:
        return [sum(row.count(str(seat)) for row in self.board) - 1 for seat in range(self.seats)]

    def picture(self, viewer: int | None) -> dict[str, Any]:
        walls = [{"shape": "line", "id": -1 - seat, "seat": seat, "points": way} for seat, way in self.trails.items()]
        cycle = {"shape": "circle", "size": 1.2, "label": "@"}
        cycles = [{**cycle, "id": seat, "seat": seat, "x": x, "y": y} for seat, (x, y) in self.heads.items()]
        return {"width": len(self.board[0]), "height": len(self.board), "shapes": walls + cycles}


serve(Tron)
