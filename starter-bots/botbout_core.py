"""What the Python kits of all games share: the turn. You need not change or submit this file."""

from __future__ import annotations

import json
import sys

TYPE_CHECKING = False  # Importing typing would slow every launch, and only a type checker needs it.
if TYPE_CHECKING:
    from typing import Any, Callable


class MoveEncoder(json.JSONEncoder):
    def default(self, o: Any) -> Any:
        """NumPy's numbers and arrays turn themselves into plain ones."""
        return o.tolist() if hasattr(o, "tolist") else super().default(o)


ENCODER = MoveEncoder()


def play(answer: Callable[[dict[str, Any]], object]) -> None:
    """Play one turn: read the state file named on the command line and print the move that `answer` returns."""
    if len(sys.argv) != 2:
        sys.exit(f"ERROR: give the state file as the one argument: python3 {sys.argv[0]} state.json")
    try:
        with open(sys.argv[1], "rb") as file:
            state = json.loads(file.read())
    except (OSError, ValueError) as error:
        sys.exit(f"ERROR: {type(error).__name__}: {error}")
    print(ENCODER.encode(answer(state)))
