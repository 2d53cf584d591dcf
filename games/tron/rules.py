"""The rules of Tron. All cycles ride at once and leave a wall behind them. Those that ride longest win."""

from __future__ import annotations

import math
from typing import Any

from botbout_rules import Rules, serve

STEPS = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
FREE = "."


class Tron(Rules):
    def start(self) -> None:
        width = self.options["width"]
        height = self.options["height"]
        if not all(isinstance(side, int) and 8 <= side <= 200 for side in (width, height)):
            raise ValueError("width and height are whole numbers from 8 to 200")
        self.board = [[FREE] * width for _ in range(height)]
        self.heads: dict[int, tuple[int, int]] = {}
        self.trails: dict[int, list[tuple[int, int]]] = {}
        self.wrecks: dict[int, tuple[int, int]] = {}

        # The cycles start evenly spaced around an ellipse, with a random rotation.
        rotation = self.random.random()
        for seat in range(self.seats):
            angle = math.tau * (rotation + seat / self.seats)
            x = int(width * (0.5 + 0.35 * math.cos(angle)))
            y = int(height * (0.5 + 0.35 * math.sin(angle)))
            self.enter(seat, x, y)

    def load(self, state: dict[str, Any]) -> int:
        self.board = [list(row) for row in state["board"]]
        self.seats = len(state["heads"])
        self.heads = {seat: (head[0], head[1]) for seat, head in enumerate(state["heads"]) if head}
        self.trails = {}
        self.wrecks = {}
        return int(state["you"])

    def enter(self, seat: int, x: int, y: int) -> None:
        self.heads[seat] = (x, y)
        self.board[y][x] = str(seat)
        self.trails.setdefault(seat, []).append((x, y))

    def due(self) -> list[int]:
        return list(self.heads) if len(self.heads) > 1 else []

    def ahead(self, seat: int, direction: str) -> tuple[int, int]:
        x, y = self.heads[seat]
        right, down = STEPS[direction]
        return x + right, y + down

    def is_free(self, x: int, y: int) -> bool:
        return 0 <= y < len(self.board) and 0 <= x < len(self.board[y]) and self.board[y][x] == FREE

    def safe(self, seat: int) -> list[str]:
        return [direction for direction in STEPS if self.is_free(*self.ahead(seat, direction))]

    def state(self, seat: int) -> dict[str, Any]:
        heads = [self.heads.get(other) for other in range(self.seats)]
        return {"you": seat, "heads": heads, "board": ["".join(row) for row in self.board], "safe": self.safe(seat)}

    def legal(self, seat: int) -> list[Any]:
        """The moves that a fallback or a simulator chooses from. They crash only if nothing is safe."""
        return [{"direction": direction} for direction in self.safe(seat) or STEPS]

    def check(self, seat: int, move: Any) -> None:
        """Any direction is legal, even one into a wall."""

    def play(self, moves: dict[int, Any]) -> None:
        goals = {seat: self.ahead(seat, move["direction"]) for seat, move in moves.items()}
        cells = list(goals.values())
        # A cycle crashes into a wall, or into another cycle that enters the same cell.
        crashed = [seat for seat, cell in goals.items() if not self.is_free(*cell) or cells.count(cell) > 1]
        self.wrecks.update({seat: self.heads[seat] for seat in crashed})
        self.heads = {}
        for seat in sorted(goals.keys() - crashed):
            self.enter(seat, *goals[seat])
        self.caption = " ".join(f"{{seat {seat}}} crashes." for seat in crashed)

    def scores(self) -> list[float]:
        return [sum(row.count(str(seat)) for row in self.board) - 1 for seat in range(self.seats)]

    def picture(self, viewer: int | None) -> dict[str, Any]:
        walls = [{"shape": "line", "id": -1 - seat, "seat": seat, "points": way} for seat, way in self.trails.items()]
        cycle = {"shape": "circle", "size": 1.3}
        cycles = [{**cycle, "id": seat, "seat": seat, "x": x, "y": y} for seat, (x, y) in self.heads.items()]
        crash = {"shape": "crash", "size": 1.9}
        wrecks = [{**crash, "id": f"x{seat}", "seat": seat, "x": x, "y": y} for seat, (x, y) in self.wrecks.items()]
        grid = [list(row) for row in self.board]  # for a terminal
        for x, y in self.heads.values():
            grid[y][x] = "@"
        board = {"width": len(grid[0]), "height": len(grid), "shapes": walls + cycles + wrecks, "grid": grid}
        return {**board, "graph": self.scores(), "measure": "Cells", "out": sorted(self.wrecks)}


serve(Tron)
