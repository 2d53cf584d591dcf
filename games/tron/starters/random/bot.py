"""Rides anywhere that is free."""

import random

from botbout_core import play

play(lambda state: {"direction": random.choice(state["safe"] or ["up"])})
