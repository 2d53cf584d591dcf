"""Runs in each bot's sandbox. It calls the submission's `act` with the observation as the environment made it."""

from __future__ import annotations

import inspect
import random
import sys
from typing import Any, Callable

from botbout_core import play
from botbout_driver import load_submission
from env_values import decode, decode_space

EXTRAS = ("action_space", "action_mask", "reward", "agent")


def extras_for(act: Callable[..., Any]) -> list[str]:
    """The optional arguments that `act` names after its first."""
    parameters = list(inspect.signature(act).parameters.values())[1:]
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        return list(EXTRAS)
    return [parameter.name for parameter in parameters if parameter.name in EXTRAS]


def extra_argument(turn: dict[str, Any], name: str) -> Any:
    if name != "action_space":
        return decode(turn[name])
    space = decode_space(turn[name])
    space.seed(random.getrandbits(31))
    return space


def main() -> None:
    act = getattr(load_submission(), "act", None)
    if not callable(act):
        sys.exit("the submission does not define `act(observation)`")
    extras = extras_for(act)

    def answer(turn: dict[str, Any]) -> dict[str, Any]:
        arguments = {name: extra_argument(turn, name) for name in extras}
        action = act(decode(turn["observation"]), **arguments)
        if action is None:
            sys.exit("`act` returned None; is a `return` missing?")
        return {"action": action}

    play(answer)


if __name__ == "__main__":
    main()
