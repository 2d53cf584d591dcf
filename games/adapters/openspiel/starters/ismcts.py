"""OpenSpiel's information set Monte Carlo tree search, with random rollouts."""

from __future__ import annotations

from typing import Any

import pyspiel
from spiel_search import search_settings


class IsMctsBot(pyspiel.Bot):  # type: ignore[misc]
    def step(self, state: Any) -> Any:
        return pyspiel.ISMCTSBot(**search_settings(state)).step(state)
