"""A bot to start from. It is started once for each episode, so global variables last from one step to the next."""

from __future__ import annotations

from typing import Any


def act(observation: Any, action_space: Any, action_mask: Any) -> Any:
    """Return a member of `action_space`.

    Only the first parameter is required. You may also add `reward`, which is what you have earned since your last
    action, and `agent`, which is your name in PettingZoo. `action_mask` is None unless the environment has one.
    """
    return action_space.sample(action_mask)
