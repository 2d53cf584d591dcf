"""Loads one game of kaggle-environments, and gives access to the agents that come with it."""

from __future__ import annotations

import contextlib
import importlib.util
import os
import random
import sys

TYPE_CHECKING = False  # Importing typing would slow every launch.
if TYPE_CHECKING:
    from typing import Any, Callable

GAMES_FOLDER = os.path.join("kaggle_environments", "envs")
# The game that this process plays.
game = ""


def defer_import(name: str) -> None:
    """Let a package's modules be imported without running its `__init__.py` until something in that is needed."""
    spec = importlib.util.find_spec(name)
    if name in sys.modules or spec is None:
        return
    package = importlib.util.module_from_spec(spec)

    def find_attribute(attribute: str) -> Any:
        if attribute == "__version__":
            # The package's own modules ask for this while they are being imported.
            return importlib.import_module("importlib.metadata").version(name)
        if importlib.util.find_spec(f"{name}.{attribute}"):
            return importlib.import_module(f"{name}.{attribute}")
        assert spec and spec.loader
        del vars(package)["__getattr__"]
        spec.loader.exec_module(package)
        return getattr(package, attribute)

    vars(package)["__getattr__"] = find_attribute
    sys.modules[name] = package


def select_game(name: str) -> None:
    """Importing the library loads all of its games, which takes seconds. Load only what this one needs."""
    global game
    game = name
    list_folder = os.listdir

    def list_one_game(folder: Any = ".") -> list[Any]:
        names = list_folder(folder)
        return [each for each in names if each == game] if str(folder).endswith(GAMES_FOLDER) else names

    setattr(os, "listdir", list_one_game)  # noqa: B010
    defer_import("kaggle_environments")
    defer_import("jsonschema")


def load_game() -> Any:
    """The module of the selected game."""
    with contextlib.redirect_stdout(sys.stderr):
        module = importlib.import_module(f"kaggle_environments.envs.{game}.{game}")
    # A game that draws from the operating system could not be replayed.
    if isinstance(getattr(module, "random", None), random.SystemRandom):
        vars(module)["random"] = random
    return module


def baselines() -> dict[str, Callable[..., Any]]:
    """The game's own agents by name. One of them is called "random", if the game's moves can be sampled."""
    agents = dict(getattr(load_game(), "agents", None) or {})
    if "random_agent" in agents:
        agents["random"] = agents.pop("random_agent")
    if game == "rps":
        agents["random"] = lambda _observation, configuration: random.randrange(configuration.signs)
    return agents


def call_agent(agent: Any, observation: Any, configuration: Any) -> Any:
    """Kaggle passes only as many arguments as the function has parameters."""
    count = agent.__code__.co_argcount if hasattr(agent, "__code__") else 2
    return agent(*[observation, configuration][:count])


def random_action(observation: Any, configuration: Any) -> Any:
    """What the game's random agent plays. Without one it is None, which stands for the game's default action."""
    agent = baselines().get("random")
    return call_agent(agent, observation, configuration) if agent else None
