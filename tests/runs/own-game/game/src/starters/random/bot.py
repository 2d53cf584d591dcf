"""Drops its disc anywhere."""

import json
import random
import sys

with open(sys.argv[1]) as file:
    state = json.load(file)
print(json.dumps({"column": random.choice(state["legal"])}))
