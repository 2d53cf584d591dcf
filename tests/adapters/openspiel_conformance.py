"""Plays two random matches of every OpenSpiel game, and verifies them. A game may be refused, but only with a reason.

Usage: python3 openspiel_conformance.py BOTBOUT [GAME...]
Games that are named must all pass. Otherwise at least 100 must.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import open_spiel.python.games  # noqa: F401
import pyspiel

MIN_PASSES = 100
REFUSALS = ("mean-field game", "cannot list its legal moves", "OpenSpiel cannot load")


def tournament(text):
    try:
        seats = pyspiel.load_game(text).num_players()
    except (RuntimeError, IndexError):
        seats = 2
    stage = 'format = "solo"' if seats == 1 else f'format = "round-robin"\nseats = {seats}'
    bots = "".join(f'[[bot]]\nname = "random-{seat}"\npath = "starter:random"\n' for seat in range(seats))
    return f'game = "openspiel:{text}"\nseed = "conformance"\n[[stage]]\n{stage}\nmatches = 2\n{bots}'


def try_game(botbout, text, folder):
    """The verdict, and its reason."""
    (folder / "random.toml").write_text(tournament(text))
    for arguments in (["run", "random.toml", "--out", "run"], ["verify", "run"]):
        done = subprocess.run([botbout, *arguments], cwd=folder, capture_output=True, text=True)
        if done.returncode:
            reasons = [line for line in done.stderr.splitlines() if any(words in line for words in REFUSALS)]
            return ("refused", reasons[0]) if reasons else ("FAILED", done.stdout + done.stderr)
    records = [json.loads(path.read_text()) for path in (folder / "run/matches").rglob("*.json")]
    turns = [turn for record in records for turn in record["turns"]]
    faults = [turn["fault"] for turn in turns if "fault" in turn]
    if len(records) != 2 or faults:
        return "FAILED", f"{len(records)} matches, with the faults {faults[:1]}"
    return "passed", f"{len(turns)} turns"


def main():
    botbout = Path(sys.argv[1]).resolve()
    named = sys.argv[2:]
    verdicts = Counter()
    for text in named or sorted(pyspiel.registered_names()):
        with tempfile.TemporaryDirectory() as folder:
            verdict, reason = try_game(botbout, text, Path(folder))
        verdicts[verdict] += 1
        print(f"{verdict:8}{text}: {reason}", flush=True)
    print(", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()))
    sys.exit(verdicts["FAILED"] > 0 or verdicts["passed"] < (len(named) or MIN_PASSES))


if __name__ == "__main__":
    main()
