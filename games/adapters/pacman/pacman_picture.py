"""Draws a state of the engine, and describes its moves. An agent that the state hides is left out."""

from __future__ import annotations

import functools
from typing import Any, Iterator

from pacman_engine import member

BACKGROUND = "#080a14"
FOOD = "#ffe2b0"
SCARED = "#e8ecf8"
WALLS = ("#8f2f36", "#27509e")
TEAMS = ("#ff6f66", "#5aa2ff")
HEADINGS = {"North": (0, -1), "South": (0, 1), "East": (1, 0), "West": (-1, 0)}
# The mouth is a row of ever larger circles in the background's colour, at these distances from the centre.
MOUTH_DISTANCES = (0.06, 0.11, 0.17, 0.25, 0.34, 0.44)


def agents_of(state: Any) -> list[Any]:
    return list(member(state.data, "agent_states"))


def describe_move(agent: int, action: str) -> str:
    return f"Agent {agent} of {{seat {agent % 2}}} plays {action}"


def eaten_agents(mover: int, before: Any, after: Any) -> list[int]:
    """The engine gives an agent that was eaten its starting configuration again."""
    return [
        index
        for index, (old, new) in enumerate(zip(agents_of(before), agents_of(after)))
        if new.configuration is new.start and (index == mover or old.configuration is not old.start)
    ]


def knockout_shapes(mover: int, action: str, before: Any, after: Any) -> list[dict[str, Any]]:
    """A mark on the cell that the mover entered, if an agent was eaten there."""
    if not eaten_agents(mover, before, after):
        return []
    x, y = agents_of(before)[mover].configuration.pos
    dx, dy = HEADINGS.get(action, (0, 0))
    return [{"shape": "knockout", "x": x + dx, "y": before.data.layout.height - 1 - y + dy, "size": 1.8}]


def describe_events(mover: int, before: Any, after: Any) -> list[str]:
    """What a move did, apart from moving."""
    events = []
    old_agents = agents_of(before)
    new_agents = agents_of(after)
    returned = member(new_agents[mover], "num_returned") - member(old_agents[mover], "num_returned")
    if returned:
        events.append(f"brings home {returned} {'dot' if returned == 1 else 'dots'}")
    if len(after.data.capsules) < len(before.data.capsules):
        events.append("eats a capsule")
    for index in eaten_agents(mover, before, after):
        events.append("is eaten" if index == mover else f"eats agent {index}")
    return events


def circle(name: str, x: float, y: float, size: float, colour: str) -> dict[str, Any]:
    return {"shape": "circle", "id": name, "x": round(x, 2), "y": round(y, 2), "size": size, "colour": colour}


def runs(cells: set[tuple[int, int]], dx: int, dy: int) -> Iterator[list[list[int]]]:
    """The two ends of each unbroken run of cells in one direction."""
    for x, y in sorted(cells):
        if (x - dx, y - dy) in cells:
            continue
        length = 0
        while (x + dx * (length + 1), y + dy * (length + 1)) in cells:
            length += 1
        yield [[x, y], [x + dx * length, y + dy * length]]


@functools.lru_cache(maxsize=1)
def wall_shapes(walls: frozenset[tuple[int, int]], width: int) -> list[dict[str, Any]]:
    middle = width // 2
    blue = {(x, y) for x, y in walls if x >= middle}
    # A wall that crosses the middle is drawn without a gap.
    red = {(x, y) for x, y in walls if x < middle or (x == middle and (x - 1, y) in walls)}
    shapes = []
    for cells, colour in zip((red, blue), WALLS):
        rows = list(runs(cells, 1, 0))
        columns = list(runs(cells, 0, 1))
        lines = [ends for ends in rows + columns if ends[0] != ends[1]]
        lone_cells = [ends for ends in rows if ends in columns]
        shapes += [{"shape": "line", "points": ends, "size": 0.42, "colour": colour} for ends in lines + lone_cells]
    return shapes


def pacman_shapes(index: int, x: int, y: int, heading: tuple[int, int]) -> Iterator[dict[str, Any]]:
    dx, dy = heading
    yield circle(f"{index} head", x, y, 1.0, TEAMS[index % 2])
    # The mouth opens and closes from one cell to the next.
    opening = 1.25 if (x + y) % 2 else 0.6
    for distance in MOUTH_DISTANCES:
        size = round(distance * opening, 2)
        yield circle(f"{index} mouth {distance}", x + dx * distance, y + dy * distance, size, BACKGROUND)
    yield circle(f"{index} pupil -1", x - 0.27 * abs(dy), y - 0.27 * abs(dx), 0.14, BACKGROUND)


def ghost_shapes(index: int, x: int, y: int, heading: tuple[int, int], colour: str) -> Iterator[dict[str, Any]]:
    dx, dy = heading
    yield circle(f"{index} head", x, y - 0.05, 0.9, colour)
    yield {"id": f"{index} body", "x": x + 0.05, "y": y + 0.45, "w": 0.9, "h": 0.38, "colour": colour}
    for foot in (-1, 0, 1):
        yield circle(f"{index} foot {foot}", x + 0.3 * foot, y + 0.33, 0.3, colour)
    for side in (-1, 1):
        eye = x + 0.19 * side
        yield circle(f"{index} eye {side}", eye, y - 0.1, 0.3, "#ffffff")
        yield circle(f"{index} pupil {side}", eye + 0.07 * dx, y - 0.1 + 0.07 * dy, 0.15, BACKGROUND)


def agent_shapes(index: int, agent: Any, x: int, y: int) -> Iterator[dict[str, Any]]:
    if not member(agent, "is_pacman"):
        heading = HEADINGS.get(agent.configuration.direction, (0, 0))
        colour = SCARED if member(agent, "scared_timer") else TEAMS[index % 2]
        yield from ghost_shapes(index, x, y, heading, colour)
        return
    # One that stands still faces the enemy's side, since its mouth needs a direction.
    forward = HEADINGS["West" if index % 2 else "East"]
    yield from pacman_shapes(index, x, y, HEADINGS.get(agent.configuration.direction, forward))
    carried = member(agent, "num_carrying")
    if carried:
        yield {**circle(f"{index} load", x + 0.45, y - 0.55, 0.62, "#8a5a00"), "label": str(carried)}


def status_shapes(state: Any, width: int, y: int) -> Iterator[dict[str, Any]]:
    lead = state.data.score
    standing = f"{'Red' if lead > 0 else 'Blue'} leads by {abs(lead):g}" if lead else "Tied"
    colour = TEAMS[lead < 0] if lead else SCARED
    half = {"shape": "text", "y": y - 0.1, "w": width / 2, "size": 0.8}
    yield {**half, "label": standing, "colour": colour}
    yield {**half, "x": width / 2, "label": f"{state.data.timeleft} moves left", "colour": SCARED}


def draw(state: Any, caption: str) -> dict[str, Any]:
    layout = state.data.layout
    width = layout.width
    height = layout.height

    def cells(positions: Any) -> list[tuple[int, int]]:
        """The engine counts rows from the bottom."""
        return [(int(x), height - 1 - int(y)) for x, y in positions]

    walls = frozenset(cells(member(layout.walls, "as_list")()))
    grid = [["%" if (x, y) in walls else " " for x in range(width)] for y in range(height)]
    shapes = [{"w": width, "h": height + 1, "colour": BACKGROUND}, *wall_shapes(walls, width)]
    shapes += status_shapes(state, width, height)
    for x, y in cells(member(state.data.food, "as_list")()):
        grid[y][x] = "."
        shapes.append({"shape": "circle", "x": x, "y": y, "size": 0.22, "colour": FOOD})
    for x, y in cells(state.data.capsules):
        grid[y][x] = "o"
        shapes.append({"shape": "circle", "x": x, "y": y, "size": 0.55, "colour": "#ffffff"})
    for index, agent in enumerate(agents_of(state)):
        if agent.configuration is not None:
            x, y = cells([agent.configuration.pos])[0]
            grid[y][x] = str(index)
            shapes += agent_shapes(index, agent, x, y)

    text = "\n".join("".join(row) for row in grid)
    board = {"width": width, "height": height + 1, "shapes": shapes, "text": text}
    return {**board, "caption": caption, "measure": "Lead", "sides": ["red", "blue"], "notable": False}
