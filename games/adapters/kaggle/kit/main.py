"""A Kaggle agent. The last function in this file is the one that plays."""

from __future__ import annotations

from typing import Any

# Only Botbout has this module. Remove the import before you submit the file to Kaggle.
from kaggle_library import random_action


def agent(observation: Any, configuration: Any) -> Any:
    """Return an action. The game's page on Kaggle describes it, and the fields of both arguments."""
    return random_action(observation, configuration)
