"""Plays Leduc poker by the strength of its hand. Its arguments are how often it bluffs, and calls a weak hand."""

import json
import os
import random
import sys
from pathlib import Path

BLUFF = float(sys.argv[1])
CALL = float(sys.argv[2])

state = json.loads(Path(sys.argv[-1]).read_text())
chance = random.Random(os.environ["BOTBOUT_SEED"])
is_strong = state["card"] in (3, state["board"])
is_weak = not is_strong and (state["card"] == 1 or state["board"] is not None)

if "raise" in state["legal"] and (is_strong or chance.random() < BLUFF):
    move = "raise"
elif "fold" in state["legal"] and is_weak and chance.random() >= CALL:
    move = "fold"
else:
    move = "call"
print(json.dumps(move))
