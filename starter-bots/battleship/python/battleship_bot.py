"""A Battleship bot to start from. Change what you like, then try it: botbout check battleship_bot.py

Print nothing but the move to stdout. For debugging, use print(..., file=sys.stderr).
"""

from __future__ import annotations

import random

from battleship_api import ABILITY_CODES, BattleshipBotAPI, run_bot

TYPE_CHECKING = False  # Importing typing would slow every launch, and only a type checker needs it.
if TYPE_CHECKING:
    from typing import Any


class MyBot(BattleshipBotAPI):
    def ability_selection(self) -> list[str]:
        """Choose two of SP (Sonar Pulse), RF (Rapid Fire), SD (Shield) and HS (Hailstorm)."""
        return random.sample(ABILITY_CODES, 2)

    def place_ship_strategy(self, ship_name: str, game_state: dict[str, Any]) -> dict[str, Any] | None:
        """Put the ship anywhere that it fits."""
        return self._get_random_placement(ship_name, self._get_placed_coordinates(game_state))

    def combat_strategy(self, game_state: dict[str, Any]) -> dict[str, Any]:
        """Use each ability when it helps, and otherwise shoot at the most promising cell."""
        grid = self._get_opponent_grid(game_state)
        info = {entry["ability"]: entry["info"] for entry in game_state["player_abilities"]}
        unused = [code for code in info if "None" in info[code]]
        # A used Sonar Pulse stays listed, with what it found.
        sonar = {tuple(spot["cell"]): spot["result"] for row in info.get("SP", {}).get("SP", []) for spot in row}
        shielded = any("SD" in entry["info"] for entry in game_state["opponent_abilities"])

        def target_score(cell: list[int]) -> int:
            """Scores a cell as a target: higher is better. Improve this first."""
            row, col = cell
            # A blocked cell holds a ship, but shooting it is no use until the shield is down.
            if grid[row][col] == "B":
                return -1 if shielded else 5
            if (row, col) in sonar:
                return 5 if sonar[row, col] == "Ship" else -2
            around = [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
            return sum(0 <= r < 8 and 0 <= c < 8 and grid[r][c] == "H" for r, c in around)

        targets = [[row, col] for row in range(8) for col in range(8) if grid[row][col] in ("N", "B")]
        random.shuffle(targets)  # to break ties at random
        targets.sort(key=target_score, reverse=True)
        damaged = [ship for ship in self._get_own_ships(game_state) if 0 < len(ship["hits"]) < len(ship["coordinates"])]

        ability: dict[str, Any] = {"None": {}}
        if "HS" in unused:
            ability = {"HS": {}}
        elif "SP" in unused:
            ability = {"SP": [random.randint(1, 6), random.randint(1, 6)]}
        elif "RF" in unused and len(targets) >= 2:
            ability = {"RF": targets[:2]}
        elif "SD" in unused and damaged:
            ability = {"SD": damaged[0]["coordinates"][0]}
        return {"combat": {"cell": targets[0], "ability": ability}}


if __name__ == "__main__":
    run_bot(MyBot)
