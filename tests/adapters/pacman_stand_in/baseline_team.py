"""A team that walks towards the other side."""

from contest.capture_agents import CaptureAgent


class Walker(CaptureAgent):
    def choose_action(self, state):
        forward = "West" if self.index % 2 else "East"
        return forward if forward in state.get_legal_actions(self.index) else "Stop"


def create_team(first, second, is_red):
    return [Walker(first), Walker(second)]
