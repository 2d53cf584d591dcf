"""Helpers for the tests that play an adapter's game. BOTBOUT names the binary."""

import json
import os
import re
import shutil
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

    def assert_every_command_works(self, game, **rules):
        """Takes the kit's bot, and a copy that hangs, from `init` to a season's feedback."""
        self.botbout("init", game, "--dir=event")
        self.botbout("new", game, "kit")
        self.botbout("check", "kit", "--matches=1", *[f"--rule={key}={value}" for key, value in rules.items()])
        shutil.copytree(self.folder / "kit", self.folder / "event/submissions/rival")
        for file in (self.folder / "event/submissions/rival").glob("*.py"):
            file.write_text(file.read_text().replace("import annotations\n", "import annotations\nwhile True: pass\n"))

        head = (self.folder / "event/tournament.toml").read_text()
        named = next(line for line in head.splitlines() if line.startswith("game ="))
        form = "solo" if 'format = "solo"' in head else "round-robin"
        options = ", ".join(f"{key} = {json.dumps(value)}" for key, value in rules.items())
        self.write(
            "event/short.toml",
            f'{named}\nbots = ["submissions/*"]\nrules = {{ {options} }}\nseason = {{ matches = 1 }}\n'
            f'stage = [{{ format = "{form}", matches = 1 }}]\n'
            '[limits]\nmove_time = "500ms"\ntime_bank = "10ms"\nstart_time = "1500ms"\nmax_faults = 1\n',
        )
        self.botbout("run", "event/short.toml", "--out=run", "--sandbox=landlock")
        self.botbout("verify", "run")
        records = {path: json.loads(path.read_text()) for path in (self.folder / "run/matches").rglob("*.json")}
        stalled = next(path for path, record in records.items() if faults_in(record))
        self.assertEqual({kind for _seat, kind in faults_in(records[stalled])}, {"timeout"})
        self.botbout("bundle", str(stalled), "--with-bots", "--to=match.zip")
        self.assertIn("identical", self.botbout("rerun", "match.zip"))

        self.botbout("pack", "event/short.toml", "--to=pack")
        readme = (self.folder / "pack/README.md").read_text()
        self.assertRegex(readme, r"\((RULES.txt|game/README.md)\)")
        section = re.search(r"docs/frameworks.md#([a-z-]+)", readme)[1].replace("-", " ")
        self.assertIn(f"\n## {section}\n", (self.folder / "pack/docs/frameworks.md").read_text().lower())
        first_command = next(line for line in readme.splitlines() if line.startswith("botbout play . "))
        self.botbout("play", "pack", *first_command.replace("kits/", "pack/kits/").split()[3:])
        self.assertEqual(faults_in(self.play("pack", *["kit"] * len(records[stalled]["players"]))), [])
        shutil.copytree(self.folder / "kit", self.folder / "event/submissions/rival", dirs_exist_ok=True)
        self.botbout("season", "event/short.toml", "--out=season")
        self.botbout("verify", "season")
        self.botbout("feedback", "season", "--to=feedback")

    def input_of(self, seat):
        return self.botbout("show", "match.json", f"--seat={seat}", "--input")

    def replay(self, *view):
        """The last match as text, without the lines that hold timings."""
        lines = self.botbout("show", "match.json", *view).splitlines()
        return [line for line in lines if " ms" not in line and "in its bank" not in line]


def faults_in(record):
    return [(turn["seat"], turn["fault"]["kind"]) for turn in record["turns"] if "fault" in turn]
