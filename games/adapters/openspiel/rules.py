"""Plays the OpenSpiel game that the option `game` names."""

from __future__ import annotations

import zlib
from pathlib import Path
from typing import Any

import pyspiel
import tomllib
from botbout_rules import Illegal, Rules, serve
from spiel_games import (
    STRINGS,
    TENSORS,
    Access,
    access_to,
    hides_information,
    load_game,
    provided_views,
    resampled_history,
    shared_game,
    state_after,
)

MAX_QUOTED_ACTIONS = 12


class OpenSpiel(Rules):
    def start(self) -> None:
        self.set_up()
        self.position = self.game.new_initial_state()
        self.advance()

    def set_up(self) -> None:
        text = self.options["game"]
        self.game = load_game(text, seed=self.seed % 2**31)
        self.provided = provided_views(self.game)
        self.access = access_to(text)
        self.has_secrets = hides_information(self.game)
        # The names of the latest moves by seat, and of the chance outcomes that followed.
        self.last_moves: dict[int, str] = {}
        self.last_chance: list[str] = []

    def advance(self) -> None:
        """Play on until a seat has to move."""
        while not self.position.is_terminal() and not self.due():
            if self.position.is_chance_node():
                outcomes, weights = zip(*self.position.chance_outcomes())
                outcome = self.random.choices(outcomes, weights)[0]
                self.last_chance.append(self.position.action_to_string(pyspiel.PlayerId.CHANCE, outcome))
                self.position.apply_action(outcome)
            else:
                self.apply({})

    def apply(self, actions: dict[int, int]) -> None:
        if self.position.is_simultaneous_node():
            self.position.apply_actions([actions.get(seat, pyspiel.INVALID_ACTION) for seat in range(self.seats)])
        else:
            self.position.apply_action(actions[self.position.current_player()])

    def due(self) -> list[int]:
        if self.position.is_terminal() or self.position.is_chance_node():
            return []
        if self.position.is_simultaneous_node():
            return [seat for seat in range(self.seats) if self.position.legal_actions(seat)]
        return [int(self.position.current_player())]

    def views(self, seat: int, names: tuple[str, ...]) -> dict[str, Any]:
        """The seat's strings or tensors, of those that the game provides."""
        return {name: getattr(self.position, name)(seat) for name in names if name in self.provided}

    def state(self, seat: int) -> dict[str, Any]:
        legal = self.position.legal_actions(seat)
        state = {
            "game": self.options["game"],
            "player": seat,
            "legal_actions": legal,
            "action_names": [self.position.action_to_string(seat, action) for action in legal],
            **self.views(seat, STRINGS),
            **self.views(seat, TENSORS if self.options["tensors"] else ()),
        }
        if self.access is Access.TRUE_STATE:
            state["history"] = self.position.history()
        elif self.access is Access.RESAMPLED_STATE:
            # Seeded like this, the guess depends only on what the seat knows.
            seed = zlib.crc32(self.position.information_state_string(seat).encode()) >> 1
            state["history"] = resampled_history(self.position, seat, seed)
        return state

    def legal(self, seat: int) -> list[dict[str, int]]:
        return [{"action": action} for action in self.position.legal_actions(seat)]

    def check(self, seat: int, move: dict[str, Any]) -> None:
        legal = self.position.legal_actions(seat)
        if move["action"] not in legal:
            quoted = ", ".join(map(str, legal[:MAX_QUOTED_ACTIONS]))
            more = ", ..." if len(legal) > MAX_QUOTED_ACTIONS else ""
            raise Illegal(f"action {move['action']} is not legal now: choose one of {quoted}{more}")

    def play(self, moves: dict[int, Any]) -> None:
        actions = {seat: int(move["action"]) for seat, move in moves.items()}
        self.last_moves = {seat: self.position.action_to_string(seat, action) for seat, action in actions.items()}
        self.last_chance = []
        self.apply(actions)
        self.advance()

    def scores(self) -> list[float]:
        return list(self.position.returns())

    def places(self) -> list[int]:
        if self.seats > 1:
            return super().places()
        return [1 if self.scores()[0] >= self.game.max_utility() else 2]

    def picture(self, viewer: int | None) -> dict[str, Any]:
        if viewer is not None and self.has_secrets:
            text = "\n\n".join(list(self.views(viewer, STRINGS).values())[:1])
            own_move = self.last_moves.get(viewer)
            return {"text": text, "caption": "" if own_move is None else f"{{seat {viewer}}}: {own_move}"}
        events = [f"{{seat {seat}}}: {name}" for seat, name in self.last_moves.items()]
        if 0 < len(self.last_chance) <= self.seats + 1:
            events.append(f"chance: {', '.join(self.last_chance)}")
        return {"text": str(self.position), "caption": "; ".join(events)}


class OpenSpielWithSimulator(OpenSpiel):
    def load(self, state: dict[str, Any]) -> int:
        self.set_up()
        self.seats = self.game.num_players()
        seat: int = state["player"]
        self.position = state_after(self.game, state["history"])
        if self.access is Access.RESAMPLED_STATE:
            guess = resampled_history(self.position, seat, self.random.getrandbits(31))
            self.position = state_after(self.game, guess)
        return seat

    def __getstate__(self) -> dict[str, Any]:
        """Leave the game out of a saved match. Loading it for each copy is slow, and some games print a warning."""
        return {**vars(self), "game": None, "position": self.position.serialize()}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        self.game = shared_game(self.options["game"])
        self.position = self.game.deserialize_state(saved["position"])


if __name__ == "__main__":
    manifest = tomllib.loads(Path(__file__).with_name("game.toml").read_text(encoding="utf-8"))
    has_simulator = access_to(manifest["options"]["game"]) is not Access.NO_STATE
    serve(OpenSpielWithSimulator if has_simulator else OpenSpiel)
