"""A bot for any VGDL game. Change what you like, then try it: botbout check vgdl_bot.py --game gemrush

Print nothing but the move to stdout. For debugging, use print(..., file=sys.stderr).
"""

from __future__ import annotations

import random

from vgdl_api import STEPS, State, run_bot, step


def choose(state: State) -> str:
    """Walk the shortest path to a reward, avoiding anything that blocks or harms."""
    closed = state.cells("blocks") | state.cells("harms")
    rewards = state.cells("rewards")
    moves = [action for action in state.actions if action in STEPS]
    random.shuffle(moves)

    # A breadth-first search, which records the first action on the path to each cell.
    queue = [state.avatar.cell]
    first = {state.avatar.cell: "NIL"}
    for cell in queue:
        if cell in rewards:
            return first[cell]
        for action in moves:
            beside = step(cell, action)
            if state.inside(beside) and beside not in closed and beside not in first:
                first[beside] = action if cell == state.avatar.cell else first[cell]
                queue.append(beside)

    # No reward is in reach. To do better: shoot at targets with USE, and dodge what moves.
    return random.choice(state.actions)


if __name__ == "__main__":
    run_bot(choose)
