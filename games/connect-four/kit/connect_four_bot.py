"""A Connect Four bot to start from."""

from __future__ import annotations

import random
from typing import Any

from botbout_core import play


def choose_column(state: dict[str, Any]) -> int:
    """state["board"] has rows from the top, of "red", "yellow" and "empty"; state["you"] is your colour."""
    legal: list[int] = state["legal"]
    middle = len(state["board"][0]) // 2
    return middle if middle in legal else random.choice(legal)


if __name__ == "__main__":
    play(lambda state: {"column": choose_column(state)})
