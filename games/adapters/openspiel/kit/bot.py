"""An OpenSpiel bot to start from. It also runs in OpenSpiel's own `evaluate_bots`."""

from __future__ import annotations

import random
from typing import Any

import pyspiel


class Agent(pyspiel.Bot):  # type: ignore[misc]
    def __init__(self, player_id: int) -> None:
        super().__init__()
        self.player_id = player_id

    def restart_at(self, state: Any) -> None:
        """Called at the start, and whenever the match went on without you, such as after a timeout."""

    def inform_action(self, state: Any, player_id: int, action: int) -> None:
        """Called before another player's action or a chance outcome is applied, unless the game keeps those secret."""

    def step(self, state: Any) -> int:
        """Return one of the legal actions."""
        legal: list[int] = state.legal_actions(self.player_id)
        return random.choice(legal)


def get_agent_for_tournament(player_id: int) -> Agent:
    return Agent(player_id)
