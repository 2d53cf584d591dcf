"""Loads OpenSpiel's games, and decides how much of each a bot may be given."""

from __future__ import annotations

import enum
import functools
import importlib
from typing import Any, Iterator

import pyspiel

# The games whose resampled histories pass the leak test in Botbout's test suite, with the parameters that it covers.
# OpenSpiel can resample a few others, but their samples depend on the real deal, or in bridge take seconds.
SAFE_TO_RESAMPLE: dict[str, set[str]] = {
    "kuhn_poker": {"players"},
    "leduc_poker": {"players"},
    # With other parameters, its samples can depend on the real deal, and with three players OpenSpiel crashes.
    "universal_poker": set(),
}
# This game claims perfect information, but its history holds the word.
MISLABELLED = "python_hangman"
# What OpenSpiel offers a player in these games, although it gives away a secret.
WITHHELD = {
    "kriegspiel": "observation_tensor",  # It says whether the opponent moved a pawn.
    "python_hangman": "information_state_string",  # It is the history.
}
STRINGS = ("observation_string", "information_state_string")
TENSORS = ("observation_tensor", "information_state_tensor")


class Access(enum.Enum):
    """What a bot gets besides its own observation."""

    TRUE_STATE = enum.auto()
    RESAMPLED_STATE = enum.auto()
    NO_STATE = enum.auto()


def register_python_games() -> None:
    importlib.import_module("open_spiel.python.games")


def load_game(text: str, seed: int | None = None) -> Any:
    """The game that `text` names. `seed` is for the few games that draw their own random numbers."""
    parameters = pyspiel.game_parameters_from_string(text)
    for part in nested_games(parameters):
        # Importing the games that are written in Python is slow.
        if part["name"] not in pyspiel.registered_names():
            register_python_games()
        if seed is not None and takes_seed(part["name"]):
            part["rng_seed"] = seed
    return pyspiel.load_game(parameters.pop("name"), parameters)


@functools.lru_cache
def shared_game(text: str) -> Any:
    """One instance of the game, for uses that draw none of its random numbers."""
    return load_game(text)


def nested_games(parameters: dict[str, Any]) -> list[dict[str, Any]]:
    """A game's parameters, and those of each game that it wraps."""
    wrapped = [value for value in parameters.values() if isinstance(value, dict) and "name" in value]
    return [parameters, *(part for value in wrapped for part in nested_games(value))]


def takes_seed(name: str) -> bool:
    kinds = pyspiel.registered_games()
    return any(kind.short_name == name and "rng_seed" in kind.parameter_specification for kind in kinds)


def provided_views(game: Any) -> list[str]:
    """The names of the strings and tensors that a seat may be given."""
    kind = game.get_type()
    names = [name for name in STRINGS + TENSORS if getattr(kind, f"provides_{name}")]
    # The game may be wrapped in another.
    withheld = {key for name, key in WITHHELD.items() if name in str(game)}
    return [name for name in names if name not in withheld]


def hides_information(game: Any) -> bool:
    return MISLABELLED in str(game) or game.get_type().information == pyspiel.GameType.Information.IMPERFECT_INFORMATION


@functools.lru_cache
def access_to(text: str) -> Access:
    game = shared_game(text)
    if game.get_type().chance_mode == pyspiel.GameType.ChanceMode.SAMPLED_STOCHASTIC:
        # Rebuilding a state would take the seed, which foretells all later chance.
        return Access.NO_STATE
    if not hides_information(game):
        return Access.TRUE_STATE
    parameters = pyspiel.game_parameters_from_string(text)
    tested = SAFE_TO_RESAMPLE.get(parameters.pop("name"))
    return Access.RESAMPLED_STATE if tested is not None and tested >= set(parameters) else Access.NO_STATE


def replay(state: Any, actions: list[int]) -> Iterator[list[int]]:
    """Apply `actions` to `state`. Each node's action, or joint action, is yielded before it is applied."""
    done = 0
    while done < len(actions):
        is_joint = state.is_simultaneous_node()
        step = actions[done : done + (state.num_players() if is_joint else 1)]
        yield step
        if is_joint:
            state.apply_actions(step)
        else:
            state.apply_action(step[0])
        done += len(step)


def state_after(game: Any, history: list[int]) -> Any:
    state = game.new_initial_state()
    for _step in replay(state, history):
        pass
    return state


def resampled_history(state: Any, seat: int, seed: int) -> list[int]:
    """A history that looks the same to the seat. `seed` has at most 31 bits."""
    sampler = pyspiel.UniformProbabilitySampler(seed, 0.0, 1.0)
    return list(state.resample_from_infostate(seat, sampler).history())
