"""Runs in each bot's sandbox. It calls the submission's `pyspiel.Bot` as OpenSpiel's `evaluate_bots` does."""

from __future__ import annotations

import inspect
import operator
import random
import sys
from types import ModuleType
from typing import Any

import pyspiel
from botbout_core import play
from botbout_driver import load_submission
from observed_state import ObservedState
from spiel_games import Access, access_to, load_game, replay, resampled_history, state_after


def bot_class(submission: ModuleType) -> Any:
    """The submission's one subclass of `pyspiel.Bot`, not counting its base classes."""
    classes = {value for value in vars(submission).values() if inspect.isclass(value)}
    bots = [kind for kind in classes if issubclass(kind, pyspiel.Bot) and kind.__module__ == submission.__name__]
    leaves = [kind for kind in bots if not any(other in bots for other in kind.__subclasses__())]
    if len(leaves) != 1:
        sys.exit(f"the submission defines {len(leaves)} bots: add `get_agent_for_tournament(player_id)` to return one")
    return leaves[0]


def random_state() -> Any:
    import numpy

    return numpy.random.RandomState(random.getrandbits(32))


def create_bot(submission: ModuleType, game: Any, seat: int) -> Any:
    if hasattr(submission, "get_agent_for_tournament"):
        return submission.get_agent_for_tournament(seat)
    kind = bot_class(submission)
    if not inspect.isfunction(kind.__init__):
        return kind()
    known = {"game": game, "player_id": seat, "player": seat, "seed": random.getrandbits(31)}
    arguments = {}
    for name, parameter in inspect.signature(kind).parameters.items():
        if name in known:
            arguments[name] = known[name]
        elif name in ("rng", "random_state"):
            arguments[name] = random_state()
        elif parameter.default is parameter.empty and parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            sys.exit(f"{kind.__name__} needs `{name}`: add `get_agent_for_tournament(player_id)` to create the bot")
    return kind(**arguments)


class SeatedBot:
    """The submission's bot, and how much of the match it has been told."""

    def __init__(self, submission: ModuleType, text: str, seat: int) -> None:
        self.game = load_game(text)
        self.access = access_to(text)
        self.seat = seat
        self.bot = create_bot(submission, self.game, seat)
        self.state = self.game.new_initial_state()
        self.chosen: int | None = None
        self.restart(self.state)

    def restart(self, state: Any) -> None:
        # OpenSpiel's own `restart_at` only raises an error.
        if inspect.ismethod(self.bot.restart_at) and inspect.isfunction(self.bot.restart_at.__func__):
            self.bot.restart_at(state.clone())
        else:
            self.bot.restart()

    def catch_up(self, history: list[int]) -> None:
        """Tell the bot of each new action. If one of its own is not what it chose, restart it here instead."""
        told = len(self.state.history())
        if self.access is Access.RESAMPLED_STATE:
            history = resampled_history(state_after(self.game, history), self.seat, random.getrandbits(31))
            self.state = state_after(self.game, history[:told])
        is_following = True
        for step in replay(self.state, history[told:]):
            player = self.state.current_player()
            is_joint = self.state.is_simultaneous_node()
            if player == self.seat or (is_joint and self.state.legal_actions(self.seat)):
                is_following = is_following and step[self.seat if is_joint else 0] == self.chosen
                self.chosen = None
            elif is_following and not is_joint:
                self.bot.inform_action(self.state.clone(), player, step[0])
        if not is_following:
            self.restart(self.state)

    def step(self, turn: dict[str, Any]) -> int:
        if self.access is Access.NO_STATE:
            action = self.bot.step(ObservedState(self.game, turn))
        else:
            self.catch_up(turn["history"])
            action = self.bot.step(self.state.clone())
        if not hasattr(action, "__index__"):
            sys.exit(f"`step` returned {action!r:.200}, but an action is an integer")
        self.chosen = operator.index(action)
        return self.chosen


def main() -> None:
    submission = load_submission()
    bot = None

    def answer(turn: dict[str, Any]) -> dict[str, int]:
        nonlocal bot
        bot = bot or SeatedBot(submission, turn["game"], turn["player"])
        return {"action": bot.step(turn)}

    play(answer)


if __name__ == "__main__":
    main()
