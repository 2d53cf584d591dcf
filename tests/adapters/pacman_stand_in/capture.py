"""A small game with the interface of Berkeley's engine, written for Botbout's tests. Nobody can be eaten in it.

`python -m contest.capture RED BLUE LENGTH FIRST` is its own runner, which prints the score and the moves.
"""

import copy
import json
import os
import random
import runpy
import sys
from types import SimpleNamespace

from contest.layout import try_to_load

STEPS = {"North": (0, 1), "South": (0, -1), "East": (1, 0), "West": (-1, 0), "Stop": (0, 0)}
SIGHT = 5
TOTAL_FOOD = None


def distance(one, other):
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def new_agent(cell):
    start = SimpleNamespace(pos=cell, direction="Stop")
    counts = {"scared_timer": 0, "num_carrying": 0, "num_returned": 0}
    return SimpleNamespace(start=start, configuration=start, is_pacman=False, **counts)


class GameState:
    def __init__(self, layout, length):
        agents = [new_agent(layout.find(mark)[0]) for mark in "1234"]
        items = {"food": layout.find("."), "capsules": layout.find("o")}
        self.data = SimpleNamespace(layout=layout, agent_states=agents, score=0, timeleft=length, _win=False, **items)
        self.agent_distances = []

    def deep_copy(self):
        return copy.deepcopy(self, {id(self.data.layout): self.data.layout})

    def get_agent_state(self, index):
        return self.data.agent_states[index]

    def get_agent_position(self, index):
        configuration = self.get_agent_state(index).configuration
        return configuration and configuration.pos

    def get_initial_agent_position(self, index):
        return self.get_agent_state(index).start.pos

    def is_abroad(self, index, cell):
        return (cell[0] >= self.data.layout.width // 2) != index % 2

    def get_legal_actions(self, index):
        x, y = self.get_agent_position(index)
        return [name for name, (dx, dy) in STEPS.items() if (x + dx, y + dy) not in self.data.layout.walls]

    def generate_successor(self, index, action):
        state = self.deep_copy()
        agent = state.get_agent_state(index)
        x, y = agent.configuration.pos
        cell = (x + STEPS[action][0], y + STEPS[action][1])
        agent.configuration = SimpleNamespace(pos=cell, direction=action)
        agent.is_pacman = state.is_abroad(index, cell)
        if not agent.is_pacman:
            state.data.score += -agent.num_carrying if index % 2 else agent.num_carrying
            agent.num_returned += agent.num_carrying
            agent.num_carrying = 0
        elif cell in state.data.food:
            state.data.food.remove(cell)
            agent.num_carrying += 1
        state.data.timeleft -= 1
        state.data._win = state.data.timeleft == 0 or agent.num_returned >= TOTAL_FOOD / 2
        return state

    def make_observation(self, index):
        state = self.deep_copy()
        cells = [self.get_agent_position(each) for each in range(4)]
        state.agent_distances = [distance(cells[index], cell) + random.randint(-6, 6) for cell in cells]
        for other in range(1 - index % 2, 4, 2):
            if all(distance(own, cells[other]) > SIGHT for own in cells[index % 2 :: 2]):
                state.get_agent_state(other).configuration = None
        return state


class Game:
    def __init__(self, agents, state):
        self.agents = agents
        self.state = state
        self.starting_index = random.randint(0, 1)
        self.move_history = []
        self.game_over = False

    def run(self):
        for agent in self.agents:
            agent.register_initial_state(self.state.deep_copy())
        while not self.state.data._win:
            index = (self.starting_index + len(self.move_history)) % 4
            agent = self.agents[index]
            # Like the real engine, this one trusts the agent with the true state.
            state = self.state.deep_copy()
            if "observation_function" in dir(agent):
                state = agent.observation_function(state)
            action = agent.get_action(state)
            self.move_history.append((index, action))
            self.state = self.state.generate_successor(index, action)


class CaptureRules:
    def __init__(self, quiet):
        self.quiet = quiet

    def new_game(self, layout, agents, display, length, mute_agents, catch_exceptions):
        global TOTAL_FOOD
        TOTAL_FOOD = len(layout.find("."))
        return Game(agents, GameState(layout, length))

    def process(self, state, game):
        game.game_over = state.data._win


def random_layout(seed):
    """Like the real generator, this one seeds the global generator."""
    random.seed(seed)
    return "\n".join(["%" * 18, "%13" + " " * 3 + "." * 6 + " " * 3 + "42%", "%" * 18])


def main(red_file, blue_file, length, first):
    red = runpy.run_path(red_file)["create_team"](0, 2, True)
    blue = runpy.run_path(blue_file)["create_team"](1, 3, False)
    layout = try_to_load(os.path.join(os.path.dirname(__file__), "layouts", "defaultCapture.lay"))
    game = CaptureRules(True).new_game(layout, [red[0], blue[0], red[1], blue[1]], None, int(length), False, False)
    game.starting_index = int(first)
    game.run()
    print(json.dumps([game.state.data.score, [action for _, action in game.move_history]]))


if __name__ == "__main__":
    main(*sys.argv[1:])
