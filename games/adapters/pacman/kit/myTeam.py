"""A capture-the-flag team. The engine's captureAgents.py and capture.py describe what an agent can ask."""

from __future__ import annotations

from typing import Any

from captureAgents import CaptureAgent


def createTeam(firstIndex: int, secondIndex: int, isRed: bool) -> list[Forager]:
    return [Forager(firstIndex), Forager(secondIndex)]


class Forager(CaptureAgent):  # type: ignore[misc]
    """Fetches one dot at a time, and ignores the ghosts."""

    def chooseAction(self, state: Any) -> Any:
        """Return "North", "South", "East", "West" or "Stop"."""
        food = self.getFood(state).asList()
        isCarrying = state.getAgentState(self.index).numCarrying > 0
        targets = food if food and not isCarrying else [state.getInitialAgentPosition(self.index)]

        def distanceAfter(action: str) -> Any:
            position = state.generateSuccessor(self.index, action).getAgentPosition(self.index)
            return min(self.getMazeDistance(position, target) for target in targets)

        return min(state.getLegalActions(self.index), key=distanceAfter)
