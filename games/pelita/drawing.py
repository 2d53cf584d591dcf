"""Draws a Pelita maze for the terminal and the replay viewer, and tells what happens in it."""

from __future__ import annotations

from typing import Any

# Pelita's letters for its four bots. The first and third belong to seat 0.
LETTERS = "axby"


class Story:
    """The latest event. Both teams are told of each, and one of their own bots is at every kill."""

    def __init__(self) -> None:
        self.caption = ""
        self.knockouts: list[tuple[int, int]] = []
        self.kills = [0] * len(LETTERS)
        self.score = [0, 0]

    def follow(self, state: dict[str, Any]) -> None:
        """Takes in the state after a move."""
        killers = [index for index, kills in enumerate(state["kills"]) if kills > self.kills[index]]
        self.knockouts = [state["bots"][index] for index in killers]
        events = []
        for seat, points in enumerate(state["score"]):
            if any(index % 2 == seat for index in killers):
                events.append(f"{{seat {seat}}} catches a bot of {{seat {1 - seat}}}.")
            elif points > self.score[seat]:
                events.append(f"{{seat {seat}}} eats a pellet.")
        self.kills = list(state["kills"])
        self.score = list(state["score"])
        if events:
            self.caption = " ".join([*events, f"The score is {self.score[0]} to {self.score[1]}."])


def draw(maze: dict[str, Any], state: dict[str, Any] | None, story: Story, viewer: int | None) -> dict[str, Any]:
    """A team's own view leaves out the enemy's bots, since it knows their positions only roughly."""
    width, height = maze["shape"]
    food = sorted(state["food"][0] | state["food"][1]) if state else sorted(maze["food"])
    positions = state["bots"] if state else maze["bots"]
    bots = [(index, cell) for index, cell in enumerate(positions) if viewer in (None, index % 2)]

    grid = [[" "] * width for _ in range(height)]
    shapes: list[dict[str, Any]] = [
        {"w": width / 2, "h": height, "colour": "#2b1a1e"},
        {"x": width / 2, "w": width / 2, "h": height, "colour": "#16202e"},
    ]
    for x, y in sorted(maze["walls"]):
        grid[y][x] = "#"
        shapes.append({"x": x, "y": y, "colour": "#56607a"})
    for x, y in food:
        grid[y][x] = "."
        shapes.append({"shape": "circle", "x": x, "y": y, "size": 0.3, "colour": "#f3dfa2"})
    for index, (x, y) in bots:
        grid[y][x] = LETTERS[index]
        bot = {"shape": "circle", "id": index, "size": 1.25, "seat": index % 2, "label": LETTERS[index]}
        shapes.append({**bot, "x": x, "y": y})
    shapes += [{"shape": "knockout", "x": x, "y": y, "size": 1.8} for x, y in story.knockouts]

    text = "\n".join("".join(row) for row in grid)
    board = {"width": width, "height": height, "shapes": shapes, "text": text}
    return {**board, "caption": story.caption, "sides": ["left", "right"]}
