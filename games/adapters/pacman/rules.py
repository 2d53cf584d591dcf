"""Hosts the organiser's capture-the-flag engine. Seat 0 is red, with agents 0 and 2. Seat 1 is blue, with 1 and 3."""

from __future__ import annotations

import os
import random
import sys
from typing import Any

from botbout_engine import Call, Engine, Forfeit, serve
from pacman_engine import engine_folder, engine_module, member, spelling
from pacman_picture import describe_events, describe_move, draw

capture = engine_module("capture")
layouts = engine_module("layout")
CaptureAgent = engine_module("capture_agents").CaptureAgent
GET_ACTION = spelling(CaptureAgent, "get_action")
REGISTER = spelling(CaptureAgent, "register_initial_state")
SET_UP_SECONDS = 15

# Each copy of a state would parse the maze again. That protects it from the agents, which cannot reach it here.
setattr(layouts.Layout, spelling(layouts.Layout, "deep_copy"), lambda layout: layout)


def generate_layout(seed: int | None) -> Any:
    maze = member(capture, "random_layout")(seed)
    if isinstance(maze, str):
        return layouts.Layout(maze.split("\n"))
    name, text = maze
    return layouts.Layout(name, text.split("\n"))


def load_layout(name: str) -> Any:
    if name == "RANDOM":
        return generate_layout(None)
    if name.startswith("RANDOM") and name[6:].isdecimal():
        return generate_layout(int(name[6:]))
    folder = os.path.join(engine_folder(), "layouts")
    known = sorted(file[:-4] for file in os.listdir(folder) if file.endswith(".lay"))
    if name not in known:
        sys.exit(f"there is no layout `{name}`: choose RANDOM, RANDOM<seed> or one of {', '.join(known)}")
    return member(layouts, "try_to_load")(os.path.join(folder, f"{name}.lay"))


class Pacman(Engine):
    moves = (GET_ACTION,)
    # The observation function is not listed, so the engine never hands the true state to a team.
    calls = (REGISTER, "final")

    def run(self, bots: list[Any]) -> None:
        length = self.options["length"]
        if not isinstance(length, int) or length < 1:
            sys.exit("the option `length` must be a whole number of moves, at least 1")
        layout = load_layout(self.random.choice(self.options["layout"].split(",")).strip())
        # The maze generator seeds `random` with a number that teams know. They could then predict the sonar's noise.
        random.seed(self.seed)

        agents: list[Any] = [None] * 4
        display = engine_module("text_display").NullGraphics()
        new_game = member(capture.CaptureRules(quiet=True), "new_game")
        self.game = new_game(layout, agents, display, length, False, False)
        self.history = member(self.game, "move_history")
        # The state that each seat was last sent.
        self.seen = [self.game.state, self.game.state]
        self.latest = self.before_move = self.game.state

        for seat, bot in enumerate(bots):
            team = self.create(bot, "create_team", seat, seat + 2, seat == 0, capture.TOTAL_FOOD)
            agents[seat] = team[0]
            agents[seat + 2] = team[1]
        self.game.run()

    def mover(self) -> int:
        return int(member(self.game, "starting_index") + len(self.history)) % 4

    def prepare(self, call: Call) -> None:
        if call.method not in (GET_ACTION, "final"):
            return
        is_final = call.method == "final"
        observation = member(self.game.state, "make_observation")(call.seat if is_final else self.mover())
        observation.data._win = is_final
        call.args = [observation]
        self.seen[call.seat] = observation
        self.remember_state()

    def remember_state(self) -> None:
        if self.game.state is not self.latest:
            self.before_move = self.latest
            self.latest = self.game.state

    def legal(self, seat: int) -> list[str]:
        return list(member(self.game.state, "get_legal_actions")(self.mover()))

    def on_fault(self, seat: int, fault: str, chance: random.Random) -> Any:
        raise Forfeit

    def time_limit(self, seat: int) -> float | None:
        return None if self.call.method == GET_ACTION else SET_UP_SECONDS

    def scores(self) -> list[float]:
        lead = self.game.state.data.score
        return [lead, -lead]

    def picture(self, viewer: int | None) -> dict[str, Any]:
        if viewer is not None:
            own_moves = [move for move in self.history[-2:] if move[0] % 2 == viewer]
            caption = describe_move(*own_moves[-1]) + "." if own_moves else ""
            return draw(self.seen[viewer], caption)
        if not self.history:
            return draw(self.game.state, "")
        agent, action = self.history[-1]
        events = describe_events(agent, self.before_move, self.game.state)
        return draw(self.game.state, " and ".join([describe_move(agent, action), *events]) + ".")


serve(Pacman)
