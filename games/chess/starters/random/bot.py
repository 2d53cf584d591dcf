"""Plays any legal move."""

import random

from engine import play

play(lambda board, _clock: random.choice(list(board.legal_moves)))
