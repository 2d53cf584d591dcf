"""The part of UCI that a bot needs. You don't need to change or submit this file."""

from __future__ import annotations

import os
import sys
from typing import Callable

import chess


def play(choose: Callable[[chess.Board, dict[str, int]], chess.Move]) -> None:
    """Answer each `go` with the move that `choose` returns for the board and the arguments of that `go`."""
    # Whatever the bot prints goes to stderr from here on, so it cannot corrupt a reply.
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr
    board = chess.Board()
    for line in sys.stdin:
        command, *words = line.split() or [""]
        if command == "uci":
            print("uciok", file=replies)
        elif command == "isready":
            print("readyok", file=replies)
        elif command == "position":
            board.reset()
            for word in words[2:]:
                board.push(chess.Move.from_uci(word))
        elif command == "go":
            clock = {words[at]: int(words[at + 1]) for at in range(0, len(words) - 1, 2)}
            move = choose(board, clock)
            if move is None:
                sys.exit("your function returned `None`; is a `return` missing?")
            sys.stderr.flush()
            print("bestmove", move, file=replies)
