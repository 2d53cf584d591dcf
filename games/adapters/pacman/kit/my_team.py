"""A capture-the-flag team. The engine's capture_agents.py and capture.py describe what an agent can ask."""

from __future__ import annotations

from typing import Any

from contest.capture_agents import CaptureAgent


def create_team(first_index: int, second_index: int, is_red: bool) -> list[Forager]:
    return [Forager(first_index), Forager(second_index)]


class Forager(CaptureAgent):  # type: ignore[misc]
    """Fetches one dot at a time, and ignores the ghosts."""

    def choose_action(self, state: Any) -> Any:
        """Return "North", "South", "East", "West" or "Stop"."""
        food = self.get_food(state).as_list()
        is_carrying = state.get_agent_state(self.index).num_carrying > 0
        targets = food if food and not is_carrying else [state.get_initial_agent_position(self.index)]

        def distance_after(action: str) -> Any:
            position = state.generate_successor(self.index, action).get_agent_position(self.index)
            return min(self.get_maze_distance(position, target) for target in targets)

        return min(state.get_legal_actions(self.index), key=distance_after)
