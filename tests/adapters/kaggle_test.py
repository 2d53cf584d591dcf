"""Tests `kaggle:` with the real library."""

import json
import unittest

from playing import REPOSITORY, AdapterTest, faults_in

RUNNER = str(REPOSITORY / "benches/support/kaggle_runner.py")

# The last callable is the agent, whatever its name. It takes one argument here, and its globals last.
CONNECTX_AGENT = """
from kaggle_environments.core import make

turns = 0

def agent(observation, configuration):
    raise RuntimeError

def last(observation):
    global turns
    turns += 1
    print("thinking")
    free = [column for column in range(7) if not observation["board"][column]]
    return free[(turns * turns + observation.mark + observation.step) % len(free)]
"""

CLOCK_READER = """
def agent(observation, configuration):
    assert configuration.actTimeout == 2 and 50 < observation.remainingOverageTime <= 60
    return 0
"""


class KaggleTest(AdapterTest):
    def assert_same_as_runner(self, record, game, configuration, *agents):
        rewards = self.python(RUNNER, game, json.dumps(configuration), "replay.json", *agents)
        steps = json.loads((self.folder / "replay.json").read_text())["steps"]
        actions = [
            after["action"]
            for step, next_step in zip(steps, steps[1:])
            for before, after in zip(step, next_step)
            if before["status"] == "ACTIVE"
        ]
        self.assertEqual(faults_in(record), [])
        self.assertEqual([turn["move"] for turn in record["turns"]], actions)
        self.assertEqual(record["result"]["scores"], rewards)

    def test_alternating_turns_equal_the_librarys_runner(self):
        self.write("bot/main.py", CONNECTX_AGENT)
        self.assert_same_as_runner(self.play("kaggle:connectx", "bot", "bot"), "connectx", {}, *["bot/main.py"] * 2)

    def test_simultaneous_turns_equal_the_librarys_runner(self):
        settings = {"seed": 42, "episodeSteps": 30}
        record = self.play("kaggle:orbit_wars", "starter:starter", "starter:starter", **settings)
        self.assert_same_as_runner(record, "orbit_wars", settings, "starter", "starter")
        self.botbout("verify", "match.json")

    def test_an_agent_is_told_its_clock_and_an_invalid_action_loses(self):
        self.write("reader.py", CLOCK_READER)
        self.write("invalid.py", "def agent(observation):\n    return 'left'")
        record = self.play("kaggle:connectx", "reader.py", "invalid.py")
        self.assertEqual(faults_in(record), [(1, "illegal")])
        self.assertEqual(record["result"]["places"], [1, 2])

    def test_an_action_that_breaks_the_game_loses(self):
        self.write("sloppy.py", "def agent(observation):\n    return [7]")
        record = self.play("kaggle:orbit_wars", "starter:random", "sloppy.py", episodeSteps=5)
        self.assertEqual(record["result"]["places"], [1, 2])
        self.assertEqual(faults_in(record), [(1, "illegal")])
        self.assertIn("sloppy is disqualified.", "\n".join(self.replay()))

    def test_an_action_that_the_game_rejects_is_a_fault_with_its_reason(self):
        self.write("stubborn.py", "def agent(observation):\n    return 0")
        record = self.play("kaggle:connectx", "stubborn.py", "stubborn.py")
        self.assertEqual(faults_in(record), [(0, "illegal")])
        self.assertIn("last action, 0: Invalid column: 0", record["turns"][-1]["fault"]["message"])
        self.assertEqual(record["result"]["places"], [2, 1])
        self.botbout("verify", "match.json")

    def test_the_others_play_on_after_a_crash(self):
        self.write("crash.py", "def agent(observation):\n    raise ValueError")
        kit = str(REPOSITORY / "games/adapters/kaggle/kit/main.py")
        record = self.play("kaggle:orbit_wars", "crash.py", kit, "starter:random", episodeSteps=5)
        self.assertEqual(faults_in(record), [(0, "exit_code")])
        self.assertEqual(record["result"]["places"][0], 3)
        self.assertEqual([turn["seat"] for turn in record["turns"]], [0] + [1, 2] * 4)

    def test_a_seat_learns_nothing_of_hidden_fields(self):
        inputs, views, spectator_views = [], [], []
        # The seed decides the bandits' odds, which the library stores in the first seat's observation.
        for seed in (1, 2):
            self.play("kaggle:mab", "starter:round_robin", "starter:round_robin", match_seed=seed, episodeSteps=2)
            inputs.append(self.input_of(0))
            views.append(self.replay("--seat=0"))
            spectator_views.append(self.replay())
        self.botbout("verify", "match.json")
        self.assertEqual(*inputs)
        self.assertEqual(*views)
        self.assertNotEqual(*spectator_views)

    def test_every_command_takes_the_game(self):
        self.assert_every_command_works("kaggle:connectx", rows=4, columns=4)

    def test_a_record_of_another_release_opens_although_its_adapter_differed(self):
        record = self.play("kaggle:rps", "starter:rock", "starter:paper", episodeSteps=3)
        record["own_game"]["hash"] = "0" * 64
        self.write("match.json", json.dumps(record))
        self.assertIn("has changed", self.botbout("show", "match.json", succeeds=False))
        self.write("match.json", json.dumps({**record, "botbout": "0.2.9"}))
        self.assertIn("starter:paper plays 1", self.botbout("show", "match.json"))

    def test_games_are_listed_or_refused_with_a_reason(self):
        self.assertIn("hungry_geese", self.botbout("games", "kaggle"))
        error = self.botbout("play", "kaggle:open_spiel_chess", "starter:random", "starter:random", succeeds=False)
        self.assertIn("sends the true state", error)


unittest.main()
