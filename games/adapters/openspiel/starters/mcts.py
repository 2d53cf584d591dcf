"""OpenSpiel's Monte Carlo tree search with random rollouts, over information sets if the game has secrets."""

from __future__ import annotations

import random
import time
from typing import Any

import pyspiel
from botbout_core import param, time_left

LONGEST_SEARCH_SECONDS = 1.0
SAMPLE_ROLLOUTS = 3


def search_settings(state: Any) -> dict[str, Any]:
    """A fixed number of simulations, which makes a search repeatable, or a time limit if they would take too long."""
    simulations = param("simulations", 1000)
    evaluator = pyspiel.RandomRolloutEvaluator(1, random.getrandbits(31))
    started = time.process_time()
    for _ in range(SAMPLE_ROLLOUTS):
        evaluator.evaluate(state)
    expected_seconds = (time.process_time() - started) / SAMPLE_ROLLOUTS * simulations
    seconds = max(0.001, min(LONGEST_SEARCH_SECONDS, time_left() / 3000))
    return {
        "evaluator": evaluator,
        "uct_c": 2.0 * max(1.0, state.get_game().max_utility()),
        "max_simulations": simulations,
        "seed": random.getrandbits(31),
        # OpenSpiel ignores the number of simulations if this is positive.
        "max_wall_clock_time": seconds if expected_seconds > seconds else -1.0,
    }


class SearchBot(pyspiel.Bot):  # type: ignore[misc]
    def step(self, state: Any) -> Any:
        game = state.get_game()
        settings = search_settings(state)
        if game.get_type().information == pyspiel.GameType.Information.IMPERFECT_INFORMATION:
            return pyspiel.ISMCTSBot(**settings).step(state)
        return pyspiel.MCTSBot(game, max_memory_mb=100, solve=True, verbose=False, **settings).step(state)
