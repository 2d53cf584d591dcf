"""Gymnasium's and PettingZoo's environments, played through Botbout."""

import json
import unittest

import gymnasium
import pettingzoo
from libraries import LibraryTest, actions

# Its actions depend on the exact bytes, dtype and shape of what it is given.
DIGEST = """
    import zlib
    import numpy

    def digest(value):
        if isinstance(value, dict):
            return repr({key: digest(item) for key, item in value.items()})
        if isinstance(value, numpy.ndarray):
            return repr((value.dtype, value.shape, value.tobytes()))
        return repr(value)

    def act(observation, action_space, action_mask, reward):
        print("thinking")
        number = zlib.crc32(f"{digest(observation)} {float(reward)}".encode())
        if action_space.shape:
            return numpy.full(action_space.shape, number % 100 / 50 - 1, action_space.dtype)
        return numpy.random.default_rng(number).choice(
            action_space.n if action_mask is None else numpy.flatnonzero(action_mask)
        )
"""


class Gymnasium(LibraryTest):
    def test_returns_equal_those_of_the_usual_loop(self):
        act = self.write_bot("bot.py", DIGEST)["act"]
        for name in ["Pendulum-v1", "Blackjack-v1"]:
            env = gymnasium.make(name, max_episode_steps=20)
            observation, _info = env.reset(seed=7)
            rewards = [0.0]
            is_over = False
            while not is_over:
                action = act(observation, env.action_space, None, rewards[-1])
                observation, reward, terminated, truncated, _info = env.step(action)
                rewards.append(reward)
                is_over = terminated or truncated
            record = self.play_cleanly(f"gymnasium:{name}(max_episode_steps=20)", "bot.py", reset_seed=7)
            self.assertEqual(len(record["turns"]), len(rewards) - 1)
            self.assertAlmostEqual(record["result"]["scores"][0], sum(rewards), places=9)

    def test_a_solo_stage_ranks_a_policy_above_the_kit(self):
        self.botbout("new", "gymnasium:CartPole-v1", "kit")
        self.write_bot("balancer.py", "def act(observation): return int(observation[2] + observation[3] > 0)")
        self.write(
            "solo.toml",
            'game = "gymnasium:CartPole-v1"\nseed = "1"\nbots = ["kit", "balancer.py"]\nrules = { max_steps = 60 }\n'
            'stage = [{ format = "solo", matches = 2 }]\n',
        )
        self.botbout("run", "solo.toml", "--out", "run")
        self.botbout("verify", "run")
        standings = self.botbout("standings", "run")
        self.assertLess(standings.index("balancer"), standings.index("kit"))

    def test_an_action_outside_the_space_costs_a_random_one(self):
        self.write_bot("bot.py", "wrong = [2, 0.5, 'left', [0], {}, 10**30]\ndef act(observation): return wrong.pop()")
        self.play_cleanly("gymnasium:CartPole-v1", "bot.py", max_steps=6, faults=["illegal"] * 6)

    def test_the_dealers_hidden_card_does_not_reach_the_bot(self):
        env = gymnasium.make("Blackjack-v1")
        deals = {seed: (env.reset(seed=seed)[0], env.unwrapped.dealer[1]) for seed in range(100)}
        self.write_bot("bot.py", "def act(observation): return 0")
        views = []
        for seed in twin_seeds(deals):
            self.play_cleanly("gymnasium:Blackjack-v1", "bot.py", reset_seed=seed)
            views.append(first_view(self, 0))
        self.assertEqual(*views)

    def test_every_command_takes_the_game(self):
        self.assert_every_command_works("gymnasium:CartPole-v1", max_steps=5, render="none")
        self.assertIn('\npoints = "score"', (self.folder / "event/tournament.toml").read_text())

    def test_captions_name_the_actions(self):
        for game, action, caption in [
            ("CartPole-v1", 1, "bot: Push cart to the right"),
            ("Pendulum-v1", [1 / 3], "bot: [0.33]"),
        ]:
            self.write_bot("bot.py", f"def act(observation): return {action}")
            self.play_cleanly(f"gymnasium:{game}", "bot.py", max_steps=1, render="none")
            self.assertIn(caption, self.replay())

    def test_an_unknown_environment_is_refused(self):
        self.assertIn("CartPole", self.botbout("play", "gymnasium:CartPol-v1", "starter:random", succeeds=False))


class PettingZoo(LibraryTest):
    def test_turn_based_results_equal_those_of_the_usual_loop(self):
        act = self.write_bot("bot.py", DIGEST)["act"]
        env = pettingzoo.make("aec", "classic/connect_four_v3")
        env.reset(seed=7)
        totals = dict.fromkeys(env.possible_agents, 0)
        played = []
        for agent in env.agent_iter():
            observation, reward, terminated, truncated, _info = env.last()
            totals[agent] += reward
            if terminated or truncated:
                env.step(None)
            else:
                played.append(act(observation, env.action_space(agent), observation["action_mask"], reward))
                env.step(played[-1])
        record = self.play_cleanly("pettingzoo:classic/connect_four_v3", "bot.py", "bot.py", reset_seed=7)
        self.assertEqual(actions(record), played)
        self.assertEqual(record["result"]["scores"], list(totals.values()))
        self.botbout("show", "match.json", "--html", "match.html")

    def test_parallel_results_equal_those_of_the_usual_loop(self):
        act = self.write_bot("bot.py", DIGEST)["act"]
        # Without a render mode, this environment never redraws its observations.
        env = pettingzoo.make("parallel", "butterfly/cooperative_pong_v6", max_cycles=8, render_mode="rgb_array")
        observations, _infos = env.reset(seed=7)
        rewards = dict.fromkeys(env.agents, 0)
        totals = dict(rewards)
        played = []
        while env.agents:
            chosen = {name: act(observations[name], env.action_space(name), None, rewards[name]) for name in env.agents}
            played += chosen.values()
            observations, rewards, *_ = env.step(chosen)
            totals = {name: total + rewards[name] for name, total in totals.items()}
        record = self.play_cleanly("pettingzoo:cooperative_pong_v6(max_cycles=8)", "bot.py", "bot.py", reset_seed=7)
        self.assertEqual(actions(record), played)
        for score, total in zip(record["result"]["scores"], totals.values()):
            self.assertAlmostEqual(score, total, places=9)

    def test_every_command_takes_the_game(self):
        self.assert_every_command_works("pettingzoo:tictactoe_v3", render="none")

    def test_captions_name_the_actions(self):
        for game, action, name in [
            ("leduc_holdem_v4", 1, "Raise"),
            ("rps_v2(num_actions=5)", 3, "Spock"),
            ("go_v6(board_size=9)", 0, "A9"),
        ]:
            self.write_bot("bot.py", f"def act(observation): return {action}")
            self.play_cleanly(f"pettingzoo:{game}", "bot.py", "bot.py", max_steps=1, render="none")
            self.assertIn(f": {name}", "\n".join(self.replay()))

    def test_a_masked_action_costs_a_random_one(self):
        self.write_bot("bot.py", "def act(observation): return 4")
        record = self.play_cleanly("pettingzoo:tictactoe_v3", "bot.py", "bot.py", max_steps=2, faults=["illegal"])
        self.assertNotEqual(actions(record)[1], 4)
        self.botbout("verify", "match.json")

    def test_the_opponents_card_does_not_reach_a_seat(self):
        env = pettingzoo.make("aec", "classic/leduc_holdem_v4")
        deals = {}
        for seed in range(20):
            env.reset(seed=seed)
            if env.agent_selection == "player_0":
                deals[seed] = [env.observe(agent)["observation"].tolist() for agent in env.agents]
        views = []
        for seed in twin_seeds(deals):
            self.play_cleanly("pettingzoo:leduc_holdem_v4", "starter:random", "starter:random", reset_seed=seed)
            views.append(first_view(self, 0))
        self.assertEqual(*views)


def twin_seeds(deals):
    """Two seeds whose deals have the same visible part and different hidden parts."""
    pairs = ((one, other) for one in deals for other in deals if deals[one][0] == deals[other][0])
    return next((one, other) for one, other in pairs if deals[one][1] != deals[other][1])


def first_view(test, seat):
    """The state that the seat got on the first turn, and its picture after that turn."""
    state = test.botbout("show", "match.json", "--turn=1", "--state")
    test.assertIn("observation", json.loads(state))
    return state, test.replay("--turn=1", f"--seat={seat}")


if __name__ == "__main__":
    unittest.main()
