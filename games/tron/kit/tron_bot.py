"""A Tron bot to start from. It rides straight on for as long as it can."""

from __future__ import annotations

import random
from typing import Any

from botbout_core import play


class Rider:
    direction = "up"

    def move(self, state: dict[str, Any]) -> dict[str, str]:
        """state["board"][y][x] is "." where a cell is free; state["heads"][state["you"]] is your [x, y]."""
        if state["safe"] and self.direction not in state["safe"]:
            self.direction = random.choice(state["safe"])
        return {"direction": self.direction}


play(Rider().move)
