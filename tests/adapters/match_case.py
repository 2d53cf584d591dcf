"""Plays matches with the binary that the variable BOTBOUT names, in a folder that lasts for one test."""

import json
import os
import runpy
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path


class PlayingTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def botbout(self, *arguments, status=0):
        """What the command prints: on stdout if it succeeds, and on stderr if it fails."""
        command = [os.environ["BOTBOUT"], *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stderr if status else done.stdout

    def write(self, name, source):
        """Write a bot, and return its global variables for the framework's own runner."""
        path = self.folder / name
        path.write_text(textwrap.dedent(source))
        return runpy.run_path(str(path))

    def play(self, *arguments, faults=()):
        """Play a match into match.json, require exactly these kinds of fault, and return the record."""
        (self.folder / "match.json").unlink(missing_ok=True)
        self.botbout("play", *arguments, "--seed", 1, "--record", "match.json")
        record = json.loads((self.folder / "match.json").read_text())
        found = [turn["fault"] for turn in record["turns"] if "fault" in turn]
        self.assertEqual([fault["kind"] for fault in found], list(faults), found[:1])
        return record


def actions(record):
    return [turn["move"]["action"] for turn in record["turns"]]
