"""Plays one match with Kaggle's own unsandboxed runner, writes its replay, and prints the rewards.

python kaggle_runner.py GAME CONFIGURATION REPLAY AGENT...

CONFIGURATION is a JSON object. An AGENT is the path of a main.py, or the name of one of the game's own agents.
"""

import contextlib
import json
import sys


def main() -> None:
    game, configuration, replay, *agents = sys.argv[1:]
    # The library prints which of its games it could not load.
    with contextlib.redirect_stdout(sys.stderr):
        import kaggle_environments

    environment = kaggle_environments.make(game, json.loads(configuration))
    last_step = environment.run(agents)[-1]
    with open(replay, "w", encoding="utf-8") as file:
        json.dump(environment.toJSON(), file)
    print(json.dumps([player.reward for player in last_step]))


main()
