"""The rules of Tron. All cycles ride at once and leave a wall behind them. Those that ride longest win."""

from __future__ import annotations

import math
from typing import Any

from botbout_rules import Rules, serve

STEPS = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
FREE = "."


class Tron(Rules):
    def start(self) -> None:
        self.width, self.height = self.options["width"], self.options["height"]
        if not all(isinstance(side, int) and 8 <= side <= 200 for side in (self.width, self.height)):
            raise ValueError("width and height are whole numbers from 8 to 200")
        self.board = [[FREE] * self.width for _ in range(self.height)]
        self.heads: dict[int, tuple[int, int]] = {}
        self.ridden = [0.0] * self.seats
        # The cycles start evenly round an ellipse, which the seed turns.
        turned = self.random.random()
        for seat in range(self.seats):
            angle = math.tau * (turned + seat / self.seats)
            x, y = self.width * (0.5 + 0.35 * math.cos(angle)), self.height * (0.5 + 0.35 * math.sin(angle))
            self.enter(seat, int(x), int(y))

    def enter(self, seat: int, x: int, y: int) -> None:
        self.heads[seat], self.board[y][x] = (x, y), str(seat)

    def due(self) -> list[int]:
        return list(self.heads) if len(self.heads) > 1 else []

    def ahead(self, seat: int, direction: str) -> tuple[int, int]:
        (x, y), (right, down) = self.heads[seat], STEPS[direction]
        return x + right, y + down

    def is_free(self, x: int, y: int) -> bool:
        return 0 <= x < self.width and 0 <= y < self.height and self.board[y][x] == FREE

    def safe(self, seat: int) -> list[str]:
        return [direction for direction in STEPS if self.is_free(*self.ahead(seat, direction))]

    def state(self, seat: int) -> dict[str, Any]:
        heads = [self.heads.get(other) for other in range(self.seats)]
        return {"you": seat, "heads": heads, "board": ["".join(row) for row in self.board], "safe": self.safe(seat)}

    def legal(self, seat: int) -> list[Any]:
        """What a fallback is drawn from: it crashes only if it must."""
        return [{"direction": direction} for direction in self.safe(seat) or STEPS]

    def check(self, seat: int, move: Any) -> None:
        """Any direction is legal, even one into a wall."""

    def play(self, moves: dict[int, Any]) -> None:
        goals = {seat: self.ahead(seat, move["direction"]) for seat, move in moves.items()}
        out = [seat for seat, cell in goals.items() if not self.is_free(*cell) or [*goals.values()].count(cell) > 1]
        for seat, cell in goals.items():
            if seat in out:
                del self.heads[seat]
            else:
                self.enter(seat, *cell)
                self.ridden[seat] += 1
        self.caption = " ".join(f"Seat {seat} crashes." for seat in out)

    def scores(self) -> list[float]:
        return self.ridden

    def picture(self, viewer: int | None) -> list[list[str]]:
        grid = [["" if cell == FREE else cell for cell in row] for row in self.board]
        for seat, (x, y) in self.heads.items():
            grid[y][x] = f"@{seat}"
        return grid


serve(Tron)
