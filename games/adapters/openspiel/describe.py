"""Describes the OpenSpiel game that the argument names, or with --list, all of them."""

from __future__ import annotations

import difflib
import json
import sys
from typing import Any

import pyspiel
from spiel_games import Access, access_to, hides_information, load_game, register_python_games

MAX_SEATS = 16
SEE_LIST = "`botbout games openspiel` lists the games"


class Unplayable(Exception):
    def __init__(self, cause: str, remedy: str) -> None:
        self.cause = cause
        self.remedy = remedy


def game_type(name: str) -> Any:
    if name not in pyspiel.registered_names():
        register_python_games()
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if name not in kinds:
        similar = difflib.get_close_matches(name, kinds, n=1)
        raise Unplayable(f"OpenSpiel has no game `{name}`", f"did you mean `{similar[0]}`?" if similar else SEE_LIST)
    return kinds[name]


def playable_game(text: str) -> Any:
    name = text.partition("(")[0]
    kind = game_type(name)
    if kind.dynamics == pyspiel.GameType.Dynamics.MEAN_FIELD:
        raise Unplayable(f"{name} is a mean-field game, which has a population instead of players", SEE_LIST)
    try:
        game = load_game(text)
        state = game.new_initial_state()
    except (RuntimeError, IndexError, ValueError, TypeError, OSError) as error:
        reason = str(error).strip().partition("\n")[0][:200]
        parameters = ", ".join(sorted(kind.parameter_specification)) or "none"
        remedy = f"write it like {name}(key=value,key=value); its parameters are: {parameters}"
        raise Unplayable(f"OpenSpiel cannot load {text}: {reason}", remedy) from None
    if game.get_type().action_structs_only:
        raise Unplayable(f"{name} cannot list its legal moves", SEE_LIST)
    if state.num_players() > MAX_SEATS:
        raise Unplayable(f"{text} has {state.num_players()} players", f"choose at most {MAX_SEATS}")
    return game


def starters(text: str, game: Any) -> list[str]:
    """OpenSpiel's searches need a state, players that take turns, and rewards only at the end."""
    kind = game.get_type()
    takes_turns = kind.dynamics == pyspiel.GameType.Dynamics.SEQUENTIAL
    if not takes_turns or kind.reward_model != pyspiel.GameType.RewardModel.TERMINAL:
        return ["random"]
    if "python_" in text:  # The searches are in C++, and crash on a game that is written in Python.
        return ["random"]
    searches = {Access.TRUE_STATE: ["mcts"], Access.RESAMPLED_STATE: ["ismcts"], Access.NO_STATE: []}
    return ["random", *searches[access_to(text)]]


def describe(text: str) -> dict[str, Any]:
    try:
        game = playable_game(text)
    except Unplayable as refusal:
        return {"error": refusal.cause, "remedy": refusal.remedy}
    return {
        "name": text.partition("(")[0],
        "seats": game.num_players(),
        # A game that is only won or lost has returns of at most 1.
        "rank_by_score": game.max_utility() > 1,
        "options": {"game": text},
        "starters": starters(text, game),
    }


def note(name: str) -> str:
    try:
        game = playable_game(name)
    except Unplayable as refusal:
        needs_parameters = not game_type(name).default_loadable or "Missing parameter" in refusal.cause
        return "needs parameters" if needs_parameters else f"cannot be played: {refusal.cause}"
    facts = ["1 player" if game.num_players() == 1 else f"{game.num_players()} players"]
    if game.get_type().dynamics == pyspiel.GameType.Dynamics.SIMULTANEOUS:
        facts.append("simultaneous")
    if hides_information(game):
        facts.append("hidden information")
    return ", ".join(facts)


def list_games() -> list[dict[str, str]]:
    register_python_games()
    return [{"name": name, "note": note(name)} for name in sorted(pyspiel.registered_names())]


if __name__ == "__main__":
    argument = sys.argv[1].strip()
    print(json.dumps(list_games() if argument == "--list" else describe(argument)))
