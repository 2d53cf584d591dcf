"""The least that plays legal Battleship with NumPy: it stacks its ships, and shoots where it has not yet."""

import json
import sys

import numpy as np

with open(sys.argv[1]) as file:
    state = json.load(file)
if "opponent_grid" not in state:
    print(json.dumps({"abilitySelect": ["SP", "RF"]}))
elif len(state["player_ships"]) < 4:
    print(json.dumps({"placement": {"cell": [2 * len(state["player_ships"]), 0], "direction": "H"}}))
else:
    cell = np.random.default_rng().choice(np.argwhere(np.array(state["opponent_grid"]) == "N"))
    print(json.dumps({"combat": {"cell": cell.tolist(), "ability": {"None": {}}}}))
