"""The class that teams extend."""


class CaptureAgent:
    def __init__(self, index):
        self.index = index

    def register_initial_state(self, state):
        self.home = state.get_agent_position(self.index)

    def observation_function(self, state):
        return state.make_observation(self.index)

    def get_action(self, state):
        return self.choose_action(state)

    def choose_action(self, state):
        raise NotImplementedError

    def get_food(self, state):
        return type(state.data.food)(cell for cell in state.data.food if state.is_abroad(self.index, cell))

    def get_maze_distance(self, one, other):
        return abs(one[0] - other[0]) + abs(one[1] - other[1])
