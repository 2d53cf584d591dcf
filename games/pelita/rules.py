"""Hosts Pelita's own engine. Each team is a stand-in for the object that driver.py makes from a submission."""

from __future__ import annotations

from random import Random
from typing import Any

import pelita.game as game
from botbout_engine import Engine, Forfeit, serve
from drawing import Story, draw
from pelita.layout import get_legal_positions
from pelita.maze_generator import generate_maze

# Pelita would start a process for each team. Have it use the stand-ins as they are.
setattr(game, "make_team", lambda team, **_settings: (team, None))  # noqa: B010


class Pelita(Engine):
    moves = ("get_move",)
    calls = ("set_initial",)
    game_state: dict[str, Any] | None = None

    def run(self, bots: list[Any]) -> None:
        for team, name in zip(bots, ("left", "right")):
            team.team_name = name
        sizes = [self.options[key] for key in ("trapped_food", "food", "width", "height")]
        self.story = Story()
        self.maze = generate_maze(*sizes, rng=self.random)
        settings = {"max_rounds": self.options["rounds"], "rng": self.random, "print_result": False}
        self.game_state = game.setup_game(bots, layout_dict=self.maze, **settings)
        while not self.game_state["gameover"]:
            self.game_state["team_time"] = [0, 0]  # Bots are sent these times, which a replay could not repeat.
            self.game_state = game.play_turn(self.game_state)
            self.story.follow(self.game_state)

    def legal(self, seat: int) -> list[dict[str, Any]]:
        assert self.game_state
        here = self.game_state["bots"][self.game_state["turn"]]
        return [{"move": cell} for cell in get_legal_positions(self.maze["walls"], self.maze["shape"], here)]

    def on_fault(self, seat: int, fault: str, chance: Random) -> Any:
        raise Forfeit

    def scores(self) -> list[float]:
        return list(self.game_state["score"]) if self.game_state else [0, 0]

    def picture(self, viewer: int | None) -> dict[str, Any]:
        return draw(self.maze, self.game_state, self.story, viewer)


serve(Pelita)
