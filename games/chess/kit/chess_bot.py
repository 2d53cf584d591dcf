"""A chess bot to start from, on the python-chess library. Any program that speaks UCI can play in its place."""

from __future__ import annotations

import random

import chess
from engine import play


def choose(board: chess.Board, clock: dict[str, int]) -> chess.Move:
    """`clock` has wtime, btime, winc and binc, or else movetime, in milliseconds. This bot captures when it can."""
    moves = list(board.legal_moves)
    return random.choice([move for move in moves if board.is_capture(move)] or moves)


play(choose)
