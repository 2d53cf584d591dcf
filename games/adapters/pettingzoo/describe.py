"""Describes the PettingZoo environment that the argument names, or with --list, all of them."""

from __future__ import annotations

from typing import Any

import pettingzoo
from env_names import manifest_keys, print_description
from env_values import encode_space
from environments import make_environment

MAX_SEATS = 16


def describe(text: str) -> dict[str, Any]:
    env = make_environment(text, "none")
    env.reset(seed=0)
    seats = len(env.possible_agents)
    if seats > MAX_SEATS:
        return {
            "error": f"{text} has {seats} agents, but a match has at most {MAX_SEATS} seats",
            "remedy": "choose fewer with the environment's own parameter, as in pistonball_v6(n_pistons=10)",
        }
    for agent in env.possible_agents:
        encode_space(env.action_space(agent))
    return {**manifest_keys(text, env, "pettingzoo>=1.28,<2"), "seats": seats}


def list_environments() -> list[dict[str, str]]:
    names = sorted({*pettingzoo.aec_registry, *pettingzoo.parallel_registry})
    return [{"name": name, "note": "parallel" if name in pettingzoo.parallel_registry else "turns"} for name in names]


if __name__ == "__main__":
    print_description("pettingzoo", describe, list_environments)
