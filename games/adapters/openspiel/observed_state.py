"""What a `pyspiel.Bot` gets in place of a `State`, in a game whose states would reveal secrets."""

from __future__ import annotations

from typing import Any


class ObservedState:
    """Has the methods of `pyspiel.State` that read the seat's own observation."""

    def __init__(self, game: Any, turn: dict[str, Any]) -> None:
        self._game = game
        self._turn = turn

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"`state.{name}` is not available: in this game, a bot gets only its own observation")

    def __str__(self) -> str:
        return str(self._turn.get("observation_string", self._turn.get("information_state_string")))

    def _own(self, key: str, player: int | None) -> Any:
        if player not in (None, self._turn["player"]):
            raise ValueError(f"player {self._turn['player']} may not see the {key} of player {player}")
        if key not in self._turn:
            raise ValueError(f"this game provides no {key}")
        return self._turn[key]

    def get_game(self) -> Any:
        return self._game

    def num_players(self) -> int:
        return int(self._game.num_players())

    def num_distinct_actions(self) -> int:
        return int(self._game.num_distinct_actions())

    def current_player(self) -> int:
        return int(self._turn["player"])

    def is_terminal(self) -> bool:
        return False

    def is_chance_node(self) -> bool:
        return False

    def is_simultaneous_node(self) -> bool:
        return False

    def is_player_node(self) -> bool:
        return True

    def legal_actions(self, player: int | None = None) -> list[int]:
        return list(self._own("legal_actions", player))

    def legal_actions_mask(self, player: int | None = None) -> list[int]:
        legal = set(self.legal_actions(player))
        return [int(action in legal) for action in range(self.num_distinct_actions())]

    def action_to_string(self, *player_and_action: int) -> str:
        names = dict(zip(self._turn["legal_actions"], self._turn["action_names"]))
        action = player_and_action[-1]
        return str(names.get(action, action))

    def observation_string(self, player: int | None = None) -> Any:
        return self._own("observation_string", player)

    def observation_tensor(self, player: int | None = None) -> Any:
        return self._own("observation_tensor", player)

    def information_state_string(self, player: int | None = None) -> Any:
        return self._own("information_state_string", player)

    def information_state_tensor(self, player: int | None = None) -> Any:
        return self._own("information_state_tensor", player)
