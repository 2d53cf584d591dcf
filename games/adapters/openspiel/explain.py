"""Prints what OpenSpiel knows about a game, for a pack."""

from __future__ import annotations

import json
import sys

from spiel_games import hides_information, load_game

WHERE_THE_RULES_ARE = """OpenSpiel's package has no text of the rules. Its source describes each game in that game's
file, under open_spiel/ in https://github.com/google-deepmind/open_spiel"""


def main() -> None:
    game = load_game(sys.argv[1].strip())
    kind = game.get_type()
    facts = {
        "Players": game.num_players(),
        "Moves": kind.dynamics.name.lower(),
        "Hidden information": "yes" if hides_information(game) else "no",
        "Chance": kind.chance_mode.name.lower().replace("_", " "),
        "Actions": f"numbers from 0 to {game.num_distinct_actions() - 1}",
        "Returns": f"from {game.min_utility():g} to {game.max_utility():g}",
    }
    listed = "\n".join(f"{label}: {fact}" for label, fact in facts.items())
    print(json.dumps({"rules": f"{kind.long_name}, as OpenSpiel plays it\n\n{listed}\n\n{WHERE_THE_RULES_ARE}"}))


if __name__ == "__main__":
    main()
