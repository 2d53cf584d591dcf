"""Plays one episode of the Gymnasium environment that the option `environment` names."""

from __future__ import annotations

from typing import Any

from botbout_rules import serve
from env_rules import AgentTurn, EnvironmentRules, find_mask
from environments import make_environment


class Gymnasium(EnvironmentRules):
    def reset(self, seed: int) -> None:
        self.env = make_environment(self.options["environment"], self.options["render"])
        observation, info = self.env.reset(seed=seed)
        self.offer(0, AgentTurn(None, observation, 0.0, find_mask(observation, info), self.env.action_space))

    def step(self, actions: dict[int, Any]) -> None:
        observation, reward, terminated, truncated, info = self.env.step(actions[0])
        self.totals[0] += float(reward)
        if not (terminated or truncated):
            mask = find_mask(observation, info)
            self.offer(0, AgentTurn(None, observation, float(reward), mask, self.env.action_space))

    def places(self) -> list[int]:
        """An episode is a win if it reaches the return at which the environment counts as solved."""
        threshold = self.env.spec.reward_threshold
        return [1 if threshold is not None and self.totals[0] >= threshold else 2]


if __name__ == "__main__":
    serve(Gymnasium)
