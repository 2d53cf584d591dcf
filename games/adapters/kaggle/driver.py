"""Runs in each bot's sandbox, and calls the submission's agent as Kaggle does. It does not import the library."""

from __future__ import annotations

import json
import os
import sys

from botbout_driver import load_submission, reserve_stdout, to_json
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


def load_agent(game: str) -> Any:
    """Kaggle's rule: the agent is the last callable that the file defines or imports, whatever its name."""
    select_game(game)
    callables = [value for value in vars(load_submission()).values() if callable(value)]
    if not callables:
        sys.exit("the submission defines no function; end it with `def agent(observation, configuration):`")
    return callables[-1]


def reply_with(action: Any) -> str:
    try:
        return json.dumps({"value": to_json(action)}, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        return json.dumps({"error": f"the agent did not return a usable action: {error}"})


def main() -> None:
    replies = reserve_stdout()
    sys.stdout = sys.stderr
    requests = sys.stdin
    # A call to input() in the submission must not consume a request.
    sys.stdin = open(os.devnull)  # noqa: SIM115
    agent = None
    for line in requests:
        request = json.loads(line, object_hook=AttributeDict)
        if agent is None:
            agent = load_agent(request.game)
        request.configuration["__raw_path__"] = os.environ["BOTBOUT_SUBMISSION"]
        reply = reply_with(call_agent(agent, request.observation, request.configuration))
        sys.stderr.flush()
        print(reply, file=replies, flush=True)


main()
