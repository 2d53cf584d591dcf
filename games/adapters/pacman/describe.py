"""Checks the organiser's engine, and prints the manifest keys that depend on it."""

from __future__ import annotations

import contextlib
import json
import sys
from typing import Any

from pacman_engine import engine_module, has_module


def describe() -> dict[str, Any]:
    try:
        engine_module("capture")
        agent_class = engine_module("capture_agents").CaptureAgent
    except FileNotFoundError as error:
        return {"error": str(error), "remedy": "Name the folder of the capture-the-flag contest, or one above it."}
    except SyntaxError as error:
        return {"error": f"the engine is not valid Python 3: {error}", "remedy": "Use a Python 3 version of it."}
    except ModuleNotFoundError as error:
        remedy = f"Run `{sys.executable} -m pip install {error.name}`, or add that module to the engine's folder."
        if error.name == "imp":
            remedy = "Pass Python 3.11 or older with --python, or use a newer version of the engine."
        return {"error": f"the engine imports `{error.name}`, which is missing", "remedy": remedy}

    team_file = "my_team.py" if hasattr(agent_class, "choose_action") else "myTeam.py"
    has_baseline = has_module("baseline_team") or has_module("baselineTeam")
    return {
        "submission": [team_file],
        "kit": [team_file],
        "requires": ["frozendict"] if "frozendict" in sys.modules else [],
        "starters": ["random", "baseline"] if has_baseline else ["random"],
    }


if __name__ == "__main__":
    with contextlib.redirect_stdout(sys.stderr):
        description = [] if sys.argv[1:] == ["--list"] else describe()
    print(json.dumps(description))
