"""Creates a PettingZoo environment from its name."""

from __future__ import annotations

import functools
import importlib
from typing import Any, Callable

import pettingzoo
from env_names import split_name
from pettingzoo.env_registry.exceptions import PettingZooRegistryError


def with_family(name: str) -> str:
    """`classic/go_v6` for `go_v6`, unless several families have that name."""
    ending = "/" + name.replace("_v", "-v")
    known = {*pettingzoo.aec_registry, *pettingzoo.parallel_registry}
    found = [full for full in known if full.replace("_v", "-v").endswith(ending)]
    return found[0] if len(found) == 1 else name


def find_constructor(name: str) -> Callable[..., Any]:
    """The parallel form if there is one, so that no agent can see what another has chosen in the same step."""
    if "." in name and ":" not in name:
        module = importlib.import_module(name)
        constructor: Callable[..., Any] = getattr(module, "parallel_env", None) or module.env
        return constructor
    package, _, registered = name.rpartition(":")
    if package:
        importlib.import_module(package)
    registered = with_family(registered)
    try:
        return functools.partial(pettingzoo.make, "parallel", pettingzoo.spec("parallel", registered))
    except PettingZooRegistryError:
        return functools.partial(pettingzoo.make, "aec", registered)


def make_environment(text: str, render_mode: str) -> Any:
    name, parameters = split_name(text)
    constructor = find_constructor(name)
    env = constructor(**parameters)
    if render_mode not in ("rgb_array", "ansi") or render_mode not in env.metadata.get("render_modes", []):
        return env
    env.close()
    return constructor(**{**parameters, "render_mode": render_mode})
