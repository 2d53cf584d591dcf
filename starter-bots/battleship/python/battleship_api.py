"""Reads state.json, calls your strategy and prints its move. You don't need to change or submit this file.

The names are those of the Code Clash kit, so entries written for it run unchanged.
"""

from __future__ import annotations

# Entries get json, random and sys through `from battleship_api import *`, so there is no __all__.
import json  # noqa: F401
import random
import sys

import botbout_core as _core
from botbout_core import param as param
from botbout_core import time_left as time_left

TYPE_CHECKING = False  # Importing typing would slow every launch, and only a type checker needs it.
if TYPE_CHECKING:
    from typing import Any

BOARD_SIZE = 8
SHIP_TYPES = ["ship_1x4", "ship_1x3", "ship_2x3", "ship_1x2"]
SHIP_SIZES = {"ship_1x4": (1, 4), "ship_1x3": (1, 3), "ship_2x3": (2, 3), "ship_1x2": (1, 2)}
ABILITY_CODES = ["SP", "RF", "SD", "HS"]


class BattleshipBotAPI:
    """Override the three strategy methods. Only a long-lived bot keeps its variables between turns."""

    def ability_selection(self) -> list[str]:
        """Return two different codes from ABILITY_CODES."""
        return random.sample(ABILITY_CODES, 2)

    def place_ship_strategy(self, ship_name: str, game_state: dict[str, Any]) -> dict[str, Any] | None:
        """Return {"placement": {"name": ship_name, "cell": [row, col], "direction": "H" or "V"}}."""
        return self._get_random_placement(ship_name, self._get_placed_coordinates(game_state))

    def combat_strategy(self, game_state: dict[str, Any]) -> dict[str, Any]:
        """Return {"combat": {"cell": [row, col], "ability": {"None": {}}}}, or an ability in place of "None"."""
        cells = self._get_available_cells(self._get_opponent_grid(game_state))
        cell = random.choice(cells) if cells else [random.randrange(BOARD_SIZE), random.randrange(BOARD_SIZE)]
        return {"combat": {"cell": cell, "ability": {"None": {}}}}

    def _get_ship_cells(
        self, ship_name: str, start_row: int, start_col: int, orientation: str
    ) -> list[tuple[int, int]]:
        """The cells that a ship would cover, from its corner along its length; [] if it passes the far edge."""
        width, length = SHIP_SIZES.get(ship_name, (0, 0))
        steps = [(across, along) for across in range(width) for along in range(length)]
        if orientation != "H":
            steps = [(along, across) for across, along in steps]
        cells = [(start_row + down, start_col + right) for down, right in steps]
        return cells if cells and max(cells[-1]) < BOARD_SIZE else []

    def _is_valid_placement(self, cells: list[tuple[int, int]], placed_coords: set[tuple[int, int]]) -> bool:
        """Whether none of the cells is taken. It is also true for [], so check for that first."""
        return not any(cell in placed_coords for cell in cells)

    def _get_placed_coordinates(self, game_state: dict[str, Any]) -> set[tuple[int, int]]:
        """The cells that your ships cover."""
        return {(row, col) for ship in game_state.get("player_ships", []) for row, col in ship["coordinates"]}

    def _get_random_placement(self, ship_name: str, placed_coords: set[tuple[int, int]]) -> dict[str, Any] | None:
        """A complete, legal placement move, or None if the ship fits nowhere."""
        untried = list(range(2 * BOARD_SIZE * BOARD_SIZE))
        while untried:
            corner, turned = divmod(untried.pop(random.randrange(len(untried))), 2)
            row, col = divmod(corner, BOARD_SIZE)
            # Not through self: an entry may override this helper with other arguments.
            cells = BattleshipBotAPI._get_ship_cells(self, ship_name, row, col, "HV"[turned])
            if cells and BattleshipBotAPI._is_valid_placement(self, cells, placed_coords):
                return {"placement": {"name": ship_name, "cell": [row, col], "direction": "HV"[turned]}}
        return None

    def _get_next_ship_to_place(self, game_state: dict[str, Any]) -> str | None:
        """The first of SHIP_TYPES that is not placed yet."""
        placed = {ship["name"] for ship in game_state.get("player_ships", [])}
        return next((name for name in SHIP_TYPES if name not in placed), None)

    def _get_available_cells(self, opponent_grid: list[list[str]]) -> list[list[int]]:
        """The cells that show N, row by row."""
        return [[row, col] for row, marks in enumerate(opponent_grid) for col, mark in enumerate(marks) if mark == "N"]

    def _get_available_abilities(self, game_state: dict[str, Any]) -> list[str]:
        """The codes in player_abilities. A used SP stays there, with its result under "info"."""
        return [entry["ability"] for entry in game_state.get("player_abilities", [])]

    def _get_opponent_abilities(self, game_state: dict[str, Any]) -> list[str]:
        """The opponent's unused abilities, and SD while its shield is up."""
        return [entry["ability"] for entry in game_state.get("opponent_abilities", [])]

    def _get_opponent_grid(self, game_state: dict[str, Any]) -> list[list[str]]:
        """Your shots: N not tried, H hit, M miss, B blocked by a shield."""
        return game_state.get("opponent_grid") or _untried_grid()

    def _get_own_grid(self, game_state: dict[str, Any]) -> list[list[str]]:
        """The opponent's shots at you."""
        return game_state.get("player_grid") or _untried_grid()

    def _get_own_ships(self, game_state: dict[str, Any]) -> list[dict[str, Any]]:
        """Your ships, each with "name", "coordinates" and "hits"."""
        return game_state.get("player_ships") or []


def _untried_grid() -> list[list[str]]:
    return [["N"] * BOARD_SIZE for _ in range(BOARD_SIZE)]


def _choose_move(bot: BattleshipBotAPI, game_state: dict[str, Any]) -> object:
    if "player_ships" not in game_state:
        return {"abilitySelect": bot.ability_selection()}
    if len(game_state["player_ships"]) < len(SHIP_TYPES):
        return bot.place_ship_strategy(bot._get_next_ship_to_place(game_state) or "", game_state)
    return bot.combat_strategy(game_state)


def run_bot(bot_class: type[BattleshipBotAPI]) -> None:
    """Play each turn: read the state and print the move."""
    bot: BattleshipBotAPI | None = None

    def answer(game_state: dict[str, Any]) -> object:
        nonlocal bot
        if bot is None:
            bot = bot_class()
        return _choose_move(bot, game_state)

    try:
        _core.play(answer)
    except Exception as error:
        import traceback  # Slow to import, and seldom needed.

        traceback.print_exc()
        sys.exit(" ".join(f"ERROR: {type(error).__name__}: {error}".splitlines()))
