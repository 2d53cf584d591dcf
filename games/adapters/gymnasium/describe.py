"""Describes the Gymnasium environment that the argument names, or with --list, all of them."""

from __future__ import annotations

from typing import Any

import gymnasium
from env_names import manifest_keys, print_description
from env_values import encode, encode_space
from environments import make_environment


def describe(text: str) -> dict[str, Any]:
    env = make_environment(text, "none")
    observation, _info = env.reset(seed=0)
    encode(observation)
    encode_space(env.action_space)
    return manifest_keys(text, env, "gymnasium>=1,<2")


def note(spec: Any) -> str:
    return f"up to {spec.max_episode_steps} steps" if spec.max_episode_steps else ""


def list_environments() -> list[dict[str, str]]:
    return [{"name": name, "note": note(spec)} for name, spec in sorted(gymnasium.registry.items())]


if __name__ == "__main__":
    print_description("gymnasium", describe, list_environments)
