"""Runs in each bot's sandbox, and calls the submission's agent as Kaggle does. It does not import the library."""

from __future__ import annotations

import functools
import json
import os
import sys

from botbout_driver import answer_lines, load_submission, reply_with_move
from kaggle_library import call_agent, select_game

TYPE_CHECKING = False  # Importing typing would slow every launch.
if TYPE_CHECKING:
    from typing import Any


class AttributeDict(dict):  # type: ignore[type-arg]
    """Agents read both `observation.step` and `observation["step"]`."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


@functools.lru_cache(maxsize=None)
def load_agent(game: str) -> Any:
    """Kaggle's rule: the agent is the last callable that the file defines or imports, whatever its name."""
    select_game(game)
    callables = [value for value in vars(load_submission()).values() if callable(value)]
    if not callables:
        sys.exit("the submission defines no function; end it with `def agent(observation, configuration):`")
    return callables[-1]


def answer(line: str) -> str:
    request = json.loads(line, object_hook=AttributeDict)
    if "rejected" in request:
        return "{}"
    agent = load_agent(request.game)
    request.observation.remainingOverageTime = request.bank
    request.configuration["__raw_path__"] = os.environ["BOTBOUT_SUBMISSION"]
    action = call_agent(agent, request.observation, request.configuration)
    return reply_with_move(action, getattr(agent, "__name__", "agent"))


answer_lines(answer)
