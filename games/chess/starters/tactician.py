"""Mates if it can, and otherwise wins material without leaving the piece that moved to be taken."""

from __future__ import annotations

import random

import chess
from engine import play

VALUES = {None: 0, chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9, chess.KING: 0}


def merit(board: chess.Board, move: chess.Move) -> float:
    gain = VALUES[board.piece_type_at(move.to_square)] + VALUES[move.promotion]
    board.push(move)
    risk = VALUES[board.piece_type_at(move.to_square)] * board.is_attacked_by(board.turn, move.to_square)
    mates = board.is_checkmate()
    board.pop()
    return 100 * mates + gain - risk + random.random() / 2


play(lambda board, _clock: max(list(board.legal_moves), key=lambda move: merit(board, move)))
