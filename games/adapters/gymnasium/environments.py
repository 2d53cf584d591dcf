"""Creates a Gymnasium environment from its name."""

from __future__ import annotations

from typing import Any

import gymnasium
from env_names import split_name


def make_environment(text: str, render_mode: str) -> Any:
    name, parameters = split_name(text)
    env = gymnasium.make(name, disable_env_checker=True, **parameters)
    if render_mode not in ("rgb_array", "ansi") or render_mode not in env.metadata.get("render_modes", []):
        return env
    env.close()
    return gymnasium.make(name, disable_env_checker=True, **{**parameters, "render_mode": render_mode})
