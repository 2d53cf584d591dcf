"""OpenSpiel's Monte Carlo tree search, with random rollouts."""

from __future__ import annotations

from typing import Any

import pyspiel
from spiel_search import search_settings


class MctsBot(pyspiel.Bot):  # type: ignore[misc]
    def step(self, state: Any) -> Any:
        bot = pyspiel.MCTSBot(state.get_game(), max_memory_mb=100, solve=True, verbose=False, **search_settings(state))
        return bot.step(state)
