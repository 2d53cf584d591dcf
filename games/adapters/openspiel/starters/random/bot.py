"""Plays any legal action."""

import random

from botbout_core import play

play(lambda state: {"action": random.choice(state["legal_actions"])})
