"""Runs in each bot's sandbox. It sets up the engine's modules as capture.py does, and then creates the team."""

from __future__ import annotations

import sys

from botbout_driver import load_submission, serve
from pacman_engine import engine_module, spelling

capture = engine_module("capture")
submission = load_submission()


class TeamFactory:
    def create_team(self, first: int, second: int, is_red: bool, total_food: int) -> list[object]:
        # The engine sets this global when it starts a game. A successor state needs it to tell who has won.
        capture.TOTAL_FOOD = total_food
        create = getattr(submission, spelling(submission, "create_team"), None)
        if create is None:
            sys.exit("the submission defines neither `createTeam` nor `create_team`")
        agents = create(first, second, is_red)
        if not isinstance(agents, (list, tuple)) or len(agents) != 2:
            sys.exit(f"`{create.__name__}` must return a list of two agents")
        return list(agents)


serve(TeamFactory())
