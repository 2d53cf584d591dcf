"""Tests `pacman:` against a stand-in engine, in both dialects."""

import base64
import json
import re
import unittest
from pathlib import Path

from playing import REPOSITORY, AdapterTest, faults_in

STAND_IN = Path(__file__).with_name("pacman_stand_in")
KIT = REPOSITORY / "games/adapters/pacman/kit"

SCRIPTED_TEAM = """
from contest.capture_agents import CaptureAgent
import util

class Scripted(CaptureAgent):
    def register_initial_state(self, state):
        self.script = {script}

    def observation_function(self, state):
        return state

    def choose_action(self, state):
        assert util.OWNER == "organiser"
        assert state.get_agent_position(1 - self.index % 2) is None
        return self.script.pop(0) if self.script else "Stop"

def create_team(first, second, is_red):
    return [Scripted(first), Scripted(second)]
"""


def to_camel_case(text):
    flat = text.replace("contest.", "")
    return re.sub(r"(?<=[a-z])_([a-z])", lambda match: match[1].upper(), flat).replace("runPath", "run_path")


class PacmanTest(AdapterTest):
    def setUp(self):
        super().setUp()
        for file in [*STAND_IN.glob("*.py"), *STAND_IN.glob("layouts/*")]:
            name = str(file.relative_to(STAND_IN))
            self.write(f"snake/contest/{name}", file.read_text())
            self.write(f"camel/{to_camel_case(name)}", to_camel_case(file.read_text()))
        self.write("snake/contest/util.py", 'OWNER = "organiser"')

    def write_team(self, folder, *script):
        """A whole repository, with a copy of part of the engine. The team tries to see through the fog."""
        self.write(f"{folder}/my_team.py", SCRIPTED_TEAM.format(script=list(script)))
        self.write(f"{folder}/util.py", 'OWNER = "student"')
        self.write(f"{folder}/contest/capture_agents.py", "raise SystemExit")

    def test_both_dialects_play_as_their_own_runner_does(self):
        self.write("contest/__init__.py", "__path__ = ['snake/contest']")
        for engine, team, runner in [
            ("snake", "my_team.py", ["-m", "contest.capture", "snake/contest/baseline_team.py"]),
            ("camel", "myTeam.py", ["camel/capture.py", "camel/baselineTeam.py"]),
        ]:
            with self.subTest(engine):
                record = self.play(f"pacman:{engine}", "starter:baseline", str(KIT / team), length=80)
                turns = [turn for turn in record["turns"] if turn["move"]]
                score, moves = self.python(*runner, str(KIT / team), "80", str(turns[0]["seat"]))
                self.assertEqual(faults_in(record), [])
                self.assertEqual([turn["move"] for turn in turns], moves)
                self.assertEqual(record["result"]["scores"], [score, -score])
                self.assertEqual(record["result"]["places"], [2, 1])
                self.botbout("verify", "match.json")

    def test_a_seat_learns_nothing_of_moves_that_it_cannot_see(self):
        self.write_team("red")
        inputs, views, spectator_views = [], [], []
        # Both moves leave blue's agents at the same distance from red's.
        for action in ("West", "South"):
            self.write_team("blue", action)
            self.assertEqual(faults_in(self.play("pacman:snake", "red", "blue", length=12)), [])
            inputs.append(self.input_of(0))
            views.append(self.replay("--seat=0"))
            spectator_views.append(self.replay())
        self.assertEqual(*inputs)
        self.assertEqual(*views)
        self.assertNotEqual(*spectator_views)

    def test_the_seed_of_a_maze_does_not_decide_the_noise(self):
        self.write_team("idle")
        noises = []
        for seed in (1, 2):
            self.play("pacman:snake", "idle", "idle", match_seed=seed, layout="RANDOM7", length=4)
            last_state = base64.b64decode(json.loads(self.input_of(0).splitlines()[-1])["pickle"])
            noises.append(last_state.partition(b"agent_distances")[2])
        self.assertNotEqual(*noises)

    def test_an_illegal_move_forfeits(self):
        self.write_team("red", "West")
        record = self.play("pacman:snake", "red", "starter:random")
        self.assertEqual(faults_in(record), [(0, "illegal")])
        self.assertEqual(record["result"]["places"], [2, 1])

    def test_mistakes_are_explained(self):
        starters = ["starter:random", "starter:random"]
        error = self.botbout("play", "pacman:camel", *starters, "--rule=layout=maze", succeeds=False)
        self.assertIn("there is no layout `maze`", error)
        self.assertIn("no capture.py", self.botbout("play", "pacman:camel/layouts", *starters, succeeds=False))
        self.write("camel/capture.py", "print 'Python 2'")
        self.assertIn("not valid Python 3", self.botbout("play", "pacman:camel", *starters, succeeds=False))


unittest.main()
