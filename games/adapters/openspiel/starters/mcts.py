"""OpenSpiel's Monte Carlo tree search with random rollouts, over information sets if the game has secrets."""

from __future__ import annotations

import random
import time
from typing import Any

import pyspiel
from botbout_core import param, time_left

LONGEST_SEARCH_SECONDS = 1.0
TRIAL_SIMULATIONS = 5


def search(state: Any, simulations: int, seconds: float = -1.0) -> Any:
    """The best action. OpenSpiel ignores `simulations` if `seconds` is positive."""
    game = state.get_game()
    settings = {
        "evaluator": pyspiel.RandomRolloutEvaluator(1, random.getrandbits(31)),
        "uct_c": 2.0 * max(1.0, game.max_utility()),
        "max_simulations": simulations,
        "max_wall_clock_time": seconds,
        "seed": random.getrandbits(31),
    }
    if game.get_type().information == pyspiel.GameType.Information.IMPERFECT_INFORMATION:
        return pyspiel.ISMCTSBot(**settings).step(state)
    return pyspiel.MCTSBot(game, max_memory_mb=100, solve=True, verbose=False, **settings).step(state)


class SearchBot(pyspiel.Bot):  # type: ignore[misc]
    def step(self, state: Any) -> Any:
        """Run a fixed number of simulations, which is repeatable, unless they would take too long."""
        simulations = param("simulations", 1000)
        started = time.process_time()
        trial_action = search(state, TRIAL_SIMULATIONS)
        trial_seconds = time.process_time() - started
        seconds = min(LONGEST_SEARCH_SECONDS, time_left() / 1000 / 3)
        if trial_seconds >= seconds:
            return trial_action
        fits = trial_seconds / TRIAL_SIMULATIONS * simulations <= seconds
        return search(state, simulations) if fits else search(state, simulations, seconds)
