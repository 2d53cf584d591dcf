"""Samples an action from those that the mask allows."""

from __future__ import annotations

from typing import Any


def act(observation: Any, action_space: Any, action_mask: Any) -> Any:
    return action_space.sample(None if action_mask is None else action_mask.astype("int8"))
