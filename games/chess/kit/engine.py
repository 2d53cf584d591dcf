"""The part of UCI that a bot needs. You don't need to change or submit this file."""

from __future__ import annotations

import sys
from typing import Callable

import chess


def play(choose: Callable[[chess.Board, dict[str, int]], chess.Move]) -> None:
    """Answer each `go` with the move that `choose` returns for the board and the arguments of that `go`."""
    board = chess.Board()
    for line in sys.stdin:
        command, *words = line.split() or [""]
        if command == "uci":
            print("uciok", flush=True)
        elif command == "isready":
            print("readyok", flush=True)
        elif command == "position":
            board.reset()
            for move in words[2:]:
                board.push(chess.Move.from_uci(move))
        elif command == "go":
            clock = {words[at]: int(words[at + 1]) for at in range(0, len(words) - 1, 2)}
            print("bestmove", choose(board, clock), flush=True)
