"""Pictures of Kaggle's games. Its own viewers are scripts, so this draws shapes or uses the library's text."""

from __future__ import annotations

import contextlib
import math
from types import SimpleNamespace
from typing import Any, Callable

from botbout_rules import ENCODER

MAX_LINES = 70
MAX_FIELD_CHARACTERS = 300
MAX_ACTION_CHARACTERS = 60
# The library's text for these games is made from the observation alone, so it can be made from a seat's.
OPEN_BOARDS = ("connectx", "halite", "hungry_geese", "kore_fleets", "orbit_wars", "planet_wars")


def shorten(value: Any, length: int) -> str:
    text = value if isinstance(value, str) else ENCODER.encode(value)
    return text if len(text) <= length else text[: length - 3] + "..."


def describe_step(moves: dict[int, Any], failed: set[int]) -> str:
    sentences = []
    for seat, move in sorted(moves.items()):
        outcome = "is disqualified" if seat in failed else f"plays {shorten(move, MAX_ACTION_CHARACTERS)}"
        sentences.append(f"{{seat {seat}}} {outcome}.")
    return " ".join(sentences)


def draw_connectx(observation: Any, before: Any, configuration: Any) -> dict[str, Any]:
    shapes = [{"w": configuration.columns, "h": configuration.rows, "colour": "#e0b13c"}]
    for cell, mark in enumerate(observation.board):
        y, x = divmod(cell, configuration.columns)
        disc = {"id": cell, "seat": mark - 1, "from": [x, -1]} if mark else {"colour": "#2a2d36"}
        shapes.append({"shape": "circle", "x": x, "y": y, **disc})
        if mark != before.board[cell]:
            ring = {"shape": "ring", "id": f"last {cell}", "size": 0.5, "colour": "white"}
            shapes.append({**disc, **ring, "x": x, "y": y})
    labels = list(range(configuration.columns))
    return {"width": configuration.columns, "height": configuration.rows, "shapes": shapes, "column_labels": labels}


def goose_shapes(seat: int, goose: list[int], columns: int) -> list[dict[str, Any]]:
    """Its body from the tail, and then its head. The body has a gap where it wraps around the board."""
    cells = [[cell % columns, cell // columns] for cell in reversed(goose)]
    stretches = [cells[:1]]
    for previous, cell in zip(cells, cells[1:]):
        if math.dist(previous, cell) > 1:
            stretches.append([])
        stretches[-1].append(cell)
    body = [{"shape": "line", "points": points, "size": 0.6, "seat": seat} for points in stretches]
    x, y = cells[-1]
    return [*body, {"shape": "circle", "x": x, "y": y, "size": 0.95, "seat": seat, "label": str(seat)}]


def draw_geese(observation: Any, before: Any, configuration: Any) -> dict[str, Any]:
    shapes = [{"w": configuration.columns, "h": configuration.rows, "colour": "#12303f"}]
    for cell in observation.food:
        y, x = divmod(cell, configuration.columns)
        shapes.append({"shape": "circle", "x": x, "y": y, "size": 0.4, "colour": "gold"})
    losses = []
    for seat, goose in enumerate(observation.geese):
        if goose:
            shapes += goose_shapes(seat, goose, configuration.columns)
        elif before.geese[seat]:
            y, x = divmod(before.geese[seat][0], configuration.columns)
            shapes.append({"shape": "knockout", "id": seat, "x": x, "y": y, "seat": seat})
            losses.append(f"{{seat {seat}}} is out.")
    out = [seat for seat, goose in enumerate(observation.geese) if not goose]
    board = {"width": configuration.columns, "height": configuration.rows, "shapes": shapes}
    return {**board, "out": out, "caption": " ".join(losses)}


def draw_orbits(observation: Any, _before: Any, _configuration: Any) -> dict[str, Any]:
    """A cell is four units of the game's square of 100."""

    def body(x: float, y: float, radius: float, owner: int) -> dict[str, Any]:
        place = {"x": round(x / 4 - 0.5, 2), "y": round(y / 4 - 0.5, 2), "size": round(radius / 2, 2)}
        return {"shape": "circle", **place, **({"seat": owner} if owner >= 0 else {"colour": "#6b7280"})}

    shapes = [{"w": 25, "h": 25, "colour": "#080a14"}, {**body(50, 50, 10, -1), "colour": "#f5b83d"}]
    for number, owner, x, y, radius, ships, _production in observation.planets:
        shapes.append({**body(x, y, radius, owner), "id": number, "label": str(ships)})
    for _number, owner, x, y, *_rest in observation.fleets:
        shapes.append(body(x, y, 0.4, owner))
    return {"width": 25, "height": 25, "shapes": shapes}


PAINTERS: dict[str, Callable[[Any, Any, Any], dict[str, Any]]] = {
    "connectx": draw_connectx,
    "hungry_geese": draw_geese,
    "orbit_wars": draw_orbits,
}


def list_fields(observation: Any) -> str:
    fields = {key: value for key, value in observation.items() if key != "remainingOverageTime"}
    return "\n".join(f"{key}: {shorten(value, MAX_FIELD_CHARACTERS)}" for key, value in fields.items())


def draw(environment: Any, state: list[Any], before: Any) -> dict[str, Any]:
    """What differs from the observation `before` is marked."""
    observation = state[0].observation
    text = ""
    # The library's text is not needed to play, and some games fail to make it.
    with contextlib.suppress(Exception):
        renderer = environment.renderer
        text = renderer(*[state, environment][: renderer.__code__.co_argcount])
    if not text or not isinstance(text, str):
        text = list_fields(observation)
    painter = PAINTERS.get(environment.name)
    shapes = painter(observation, before, environment.configuration) if painter else {}
    return {**shapes, "text": "\n".join(text.splitlines()[-MAX_LINES:])}


def draw_for_spectator(environment: Any) -> dict[str, Any]:
    previous_state = environment.steps[max(0, len(environment.steps) - 2)]
    return draw(environment, environment.state, previous_state[0].observation)


def draw_for_seat(environment: Any, observation: Any) -> dict[str, Any]:
    """Only what is in the seat's last observation."""
    if observation is None:
        return {"text": "No observation yet."}
    if environment.name not in OPEN_BOARDS:
        return {"text": list_fields(observation)}
    return draw(environment, [SimpleNamespace(observation=observation)], observation)
