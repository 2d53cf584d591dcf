"""Runs in each bot's sandbox. It wraps the submission's `move` in Pelita's Team, as Pelita's own runner does."""

from __future__ import annotations

import sys
from typing import Any

from botbout_driver import load_submission, serve
from pelita.team import Team


class SubmittedTeam(Team):  # type: ignore[misc]
    @staticmethod
    def apply_move_fn(move: Any, bot: Any, state: dict[str, Any]) -> dict[str, Any]:
        # Pelita's version catches exceptions. Botbout reports them with the student's line.
        return {"move": move(bot, state)}

    def get_move(self, game_state: dict[str, Any]) -> dict[str, Any]:
        return {"move": super().get_move(game_state)["move"]}


submission = load_submission()
if not hasattr(submission, "move"):
    sys.exit("the submission does not define `move(bot, state)`")
serve(SubmittedTeam(submission.move))
