"""Loads one game of kaggle-environments, and gives access to the agents that come with it."""

from __future__ import annotations

import contextlib
import os
import random
import sys

TYPE_CHECKING = False  # Importing typing would slow every launch.
if TYPE_CHECKING:
    from typing import Any, Callable

GAMES_FOLDER = os.path.join("kaggle_environments", "envs")
# The game that this process plays.
game = ""


def select_game(name: str) -> None:
    """Importing the library loads every game in its folder, which takes seconds. Let it find only this one."""
    global game
    if not game:
        list_folder = os.listdir

        def list_one_game(folder: Any = ".") -> list[Any]:
            names = list_folder(folder)
            return [each for each in names if each == game] if str(folder).endswith(GAMES_FOLDER) else names

        setattr(os, "listdir", list_one_game)  # noqa: B010
    game = name


def load_game() -> Any:
    """The module of the selected game."""
    with contextlib.redirect_stdout(sys.stderr):
        module = __import__(f"kaggle_environments.envs.{game}.{game}", fromlist=["interpreter"])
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
