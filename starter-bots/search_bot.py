"""A bot that searches ahead with the game's simulator, by Monte Carlo tree search. It suits any game that has one.

Try it:  botbout compare . starter:greedy --move-time 200ms
Tune it: botbout tune . --param EXPLORE=0.1..2 --param DEPTH=2..40 --move-time 200ms
"""

from __future__ import annotations

import math
from typing import Any

from botbout_core import param, play, time_left
from botbout_simulator import Position, load

EXPLORE = param("EXPLORE", 0.7)  # How strongly rarely tried moves are favoured.
DEPTH = param("DEPTH", 30)  # How many moves a random playout lasts.
PLAYOUTS = param("PLAYOUTS", 8)  # How many playouts evaluate a new position.
REPEAT = param("REPEAT", 0.5)  # The probability that a VGDL avatar keeps its direction in a playout.
WIDTH = param("WIDTH", 12)  # The most moves that are tried in one position.
SPITE = param("SPITE", 0.1)  # The weight of the opponents' scores.
SPARE_MS = 20  # Time reserved for printing the move.
SPARE_SHARE = 0.05  # The share of the turn that is reserved for freeing the tree.
LONGEST_MS = 3000  # The longest search. The time left may include start time and a time bank.


class Node:
    """A position, and what the playouts through it were worth to the seat that moved into it."""

    def __init__(self, position: Position, move: Any = None) -> None:
        self.position = position
        self.move = move
        self.children: list[Node] = []
        self.untried: list[Any] | None = None
        self.visits = 0
        self.total = 0.0


def evaluate(position: Position, playouts: int) -> list[float]:
    """Estimate a position's value for each seat. A better estimate is the surest way to a stronger bot."""
    result = position.playouts(playouts, DEPTH, REPEAT)
    total = sum(result["scores"])
    # Winning or losing counts in proportion to the playouts that reached the end.
    stake = 100 * result["finished"] / playouts
    seats = zip(result["scores"], result["points"])
    return [score - SPITE * (total - score) + stake * (points - 0.5) for score, points in seats]


def most_promising(node: Node) -> Node:
    """The child with the best mean, plus a bonus for having been tried little (UCB1)."""
    means = [child.total / child.visits for child in node.children]
    bonus = EXPLORE * (max(means) - min(means) + 1e-6) * math.sqrt(math.log(node.visits))
    return max(node.children, key=lambda child: child.total / child.visits + bonus / math.sqrt(child.visits))


def grow(root: Node) -> None:
    """Walk down the tree, add one position, and add its value to each node on the path."""
    path = [root]
    while not path[-1].position.is_over:
        node = path[-1]
        if node.untried is None:
            node.untried = node.position.random_moves(WIDTH)
        if node.untried:
            move = node.untried.pop()
            node.children.append(Node(node.position.after(move), move))
            path.append(node.children[-1])
            break
        path.append(most_promising(node))
    # The first steps are small, because nothing is known yet about how long a playout takes.
    values = evaluate(path[-1].position, min(PLAYOUTS, root.visits + 1))
    root.visits += 1
    for parent, child in zip(path, path[1:]):
        child.visits += 1
        child.total += values[parent.position.seat]


def choose(state: dict[str, Any]) -> Any:
    root = Node(load(state))
    left = time_left()
    spare = max(SPARE_MS + SPARE_SHARE * left, left - LONGEST_MS)
    slowest = 0.0
    # A step cannot be interrupted, so start one only if there is time for it to be twice as slow as any so far.
    while left > spare + 2 * slowest and root.visits < 100_000:
        grow(root)
        before = left
        left = time_left()
        slowest = max(slowest, before - left)
    if not root.children:
        return root.position.random_moves()[0]
    return max(root.children, key=lambda child: (child.visits, child.total)).move


if __name__ == "__main__":
    play(choose)
