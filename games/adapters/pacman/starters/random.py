"""A team that makes random legal moves, in either dialect."""

from __future__ import annotations

from random import choice  # type: ignore[attr-defined]  # mypy takes this file for that module.
from typing import Any

from pacman_engine import member


class RandomAgent:
    def __init__(self, index: int) -> None:
        self.index = index

    def get_action(self, state: Any) -> Any:
        return choice(member(state, "get_legal_actions")(self.index))

    getAction = get_action


def create_team(first: int, second: int, _is_red: bool) -> list[RandomAgent]:
    return [RandomAgent(first), RandomAgent(second)]
