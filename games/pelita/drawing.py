"""Draws a Pelita maze for the terminal and the replay viewer."""

from __future__ import annotations

from typing import Any

# Pelita's letters for its four bots. The first and third belong to seat 0.
LETTERS = "axby"


def draw(maze: dict[str, Any], state: dict[str, Any] | None, viewer: int | None) -> dict[str, Any]:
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
        shapes.append({"shape": "circle", "id": index, "x": x, "y": y, "seat": index % 2, "label": LETTERS[index]})

    left, right = state["score"] if state else (0, 0)
    caption = f"{{seat 0}} has {left} points, and {{seat 1}} has {right}."
    text = "\n".join("".join(row) for row in grid)
    return {"width": width, "height": height, "shapes": shapes, "text": text, "caption": caption}
