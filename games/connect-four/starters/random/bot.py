"""Drops its disc anywhere."""

import random

from botbout_core import play

play(lambda state: {"column": random.choice(state["legal"])})
