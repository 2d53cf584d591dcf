"""Hosts the organiser's capture-the-flag engine. Seat 0 is red, with agents 0 and 2. Seat 1 is blue, with 1 and 3."""

from __future__ import annotations

import os
import random
import sys
from typing import Any

from botbout_engine import Engine, Forfeit, serve
from pacman_engine import engine_folder, engine_module, member, spelling
from pacman_picture import describe_events, describe_move, draw, knockout_shapes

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
    calls = (REGISTER, "final")

    def run(self, bots: list[Any]) -> None:
        length = self.options["length"]
        if not isinstance(length, int) or length < 1:
            sys.exit("the option `length` must be a whole number of moves, at least 1")
        layout = load_layout(self.random.choice(self.options["layout"].split(",")).strip())
        # The maze generator seeds `random` with a number that teams know. They could then predict the sonar's noise.
        random.seed(self.seed)

        rules = capture.CaptureRules(quiet=True)
        # The game gets no agents and no display, since its own loop is not used.
        self.game = member(rules, "new_game")(layout, [None] * 4, None, length, False, False)
        self.history = member(self.game, "move_history")
        self.mover = member(self.game, "starting_index")
        self.before_move = self.game.state
        # The state that each seat was last sent.
        self.seen = [self.game.state, self.game.state]

        teams = [
            self.create(bots[seat], "create_team", seat, seat + 2, seat == 0, capture.TOTAL_FOOD) for seat in (0, 1)
        ]
        self.run_game(rules, [teams[index % 2][index // 2] for index in range(4)])

    def run_game(self, rules: Any, agents: list[Any]) -> None:
        """The engine's loop would give each agent the true state, and trust it to hide what it cannot see."""
        for agent in agents:
            getattr(agent, REGISTER)(self.game.state)
        while not member(self.game, "game_over"):
            action = getattr(agents[self.mover], GET_ACTION)(self.observe(self.mover))
            self.history.append((self.mover, action))
            self.before_move = self.game.state
            self.game.state = member(self.game.state, "generate_successor")(self.mover, action)
            rules.process(self.game.state, self.game)
            self.mover = (self.mover + 1) % 4
        for index, agent in enumerate(agents):
            last_state = self.observe(index)
            last_state.data._win = True  # A copy of a state forgets that the game is over.
            agent.final(last_state)

    def observe(self, index: int) -> Any:
        self.seen[index % 2] = member(self.game.state, "make_observation")(index)
        return self.seen[index % 2]

    def legal(self, seat: int) -> list[str]:
        return list(member(self.game.state, "get_legal_actions")(self.mover))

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
        picture = draw(self.game.state, " and ".join([describe_move(agent, action), *events]) + ".")
        picture["shapes"] += knockout_shapes(agent, action, self.before_move, self.game.state)
        picture["notable"] = bool(events)
        return picture


serve(Pacman)
