"""Helpers for the tests that play an adapter's game. BOTBOUT names the binary."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]


class AdapterTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def botbout(self, *arguments, succeeds=True):
        """Returns stdout, or stderr if the command is expected to fail."""
        path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
        command = [os.environ["BOTBOUT"], *arguments]
        done = subprocess.run(
            command, cwd=self.folder, env={**os.environ, "PATH": path}, capture_output=True, text=True
        )
        self.assertEqual(done.returncode == 0, succeeds, done.stdout + done.stderr)
        return done.stdout if succeeds else done.stderr

    def python(self, *arguments):
        """Runs a framework's own runner, and returns the JSON that it prints."""
        return json.loads(subprocess.check_output([sys.executable, "-B", *arguments], cwd=self.folder))

    def play(self, game, *bots, match_seed=1, **rules):
        """Returns the record, which is also left in match.json."""
        options = [f"--rule={key}={value}" for key, value in rules.items()]
        (self.folder / "match.json").unlink(missing_ok=True)
        self.botbout("play", game, *bots, *options, f"--seed={match_seed}", "--record=match.json")
        return json.loads((self.folder / "match.json").read_text())

    def input_of(self, seat):
        return self.botbout("show", "match.json", f"--seat={seat}", "--input")

    def replay(self, *view):
        """The last match as text, without the lines that hold timings."""
        lines = self.botbout("show", "match.json", *view).splitlines()
        return [line for line in lines if " ms" not in line and "in its bank" not in line]


def faults_in(record):
    return [(turn["seat"], turn["fault"]["kind"]) for turn in record["turns"] if "fault" in turn]
