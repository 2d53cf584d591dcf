"""Plays one episode of the PettingZoo environment that the option `environment` names."""

from __future__ import annotations

from typing import Any

import pettingzoo
from botbout_rules import Illegal, serve
from env_rules import AgentTurn, EnvironmentRules, find_mask, quote, usable_mask
from environments import make_environment


class PettingZoo(EnvironmentRules):
    """Seats follow the order of `possible_agents`."""

    def reset(self, seed: int) -> None:
        self.env = make_environment(self.options["environment"], self.options["render"])
        first = self.env.reset(seed=seed)
        self.agents = list(self.env.possible_agents)
        if isinstance(self.env, pettingzoo.ParallelEnv):
            observations, infos = first
            self.offer_to_all(observations, {}, infos)
        else:
            self.offer_to_next()

    def step(self, actions: dict[int, Any]) -> None:
        by_agent = {self.agents[seat]: action for seat, action in actions.items()}
        if isinstance(self.env, pettingzoo.ParallelEnv):
            observations, rewards, _terminations, _truncations, infos = self.env.step(by_agent)
            for agent, reward in rewards.items():
                self.totals[self.agents.index(agent)] += float(reward)
            self.offer_to_all(observations, rewards, infos)
        else:
            self.env.step(by_agent[self.env.agent_selection])
            self.offer_to_next()

    def offer_to(self, agent: Any, observation: Any, reward: float, info: Any) -> None:
        turn = AgentTurn(agent, observation, float(reward), find_mask(observation, info), self.env.action_space(agent))
        self.offer(self.agents.index(agent), turn)

    def offer_to_all(self, observations: dict[Any, Any], rewards: dict[Any, float], infos: dict[Any, Any]) -> None:
        for agent in self.env.agents:
            self.offer_to(agent, observations[agent], rewards.get(agent, 0), infos.get(agent))

    def offer_to_next(self) -> None:
        """Step the agents that have finished, until one has to act."""
        while self.env.agents:
            agent = self.env.agent_selection
            observation, reward, terminated, truncated, info = self.env.last()
            self.totals[self.agents.index(agent)] += float(reward)
            if not (terminated or truncated):
                self.offer_to(agent, observation, reward, info)
                return
            self.env.step(None)

    def check(self, seat: int, move: dict[str, Any]) -> None:
        """The environment would end the match on a masked action."""
        action = self.parse(seat, move)
        mask = usable_mask(self.turns[seat])
        if mask is None:
            return
        first = self.turns[seat].action_space.start
        if not mask[action - first]:
            allowed = (mask.nonzero()[0] + first).tolist()
            raise Illegal(f"the action mask forbids {action}: choose one of {quote(allowed)}")

    def picture(self, viewer: int | None) -> dict[str, Any]:
        return {**super().picture(viewer), "sides": [str(agent) for agent in self.agents]}


if __name__ == "__main__":
    serve(PettingZoo)
