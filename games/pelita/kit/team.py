"""A Pelita team. Pelita's documentation describes `bot`: https://github.com/ASPP/pelita_template"""

from __future__ import annotations

from typing import Any

import networkx

TEAM_NAME = "My team"


def move(bot: Any, state: dict[str, Any]) -> tuple[int, int]:
    """Return the cell that `bot` moves to. `state` is a dictionary that lasts for the whole match."""
    paths = networkx.single_source_shortest_path(bot.graph, bot.position)
    nearest_food = min(bot.enemy[0].food, key=lambda cell: len(paths[cell]))
    path: list[tuple[int, int]] = paths[nearest_food]
    return path[1] if len(path) > 1 else bot.position
