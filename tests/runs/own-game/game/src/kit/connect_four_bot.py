"""A Connect Four bot to start from. It is launched once for each move, with the path of state.json."""

from __future__ import annotations

import json
import random
import sys
from typing import Any


def choose_column(state: dict[str, Any]) -> int:
    """state["board"] has rows from the top, of "red", "yellow" and "empty"; state["you"] is your colour."""
    legal: list[int] = state["legal"]
    middle = len(state["board"][0]) // 2
    return middle if middle in legal else random.choice(legal)


if __name__ == "__main__":
    with open(sys.argv[1]) as file:
        print(json.dumps({"column": choose_column(json.load(file))}))
