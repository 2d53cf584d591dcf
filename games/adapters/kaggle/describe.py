"""Prints the manifest keys of one Kaggle game, or lists the games."""

from __future__ import annotations

import importlib.util
import json
import sys
from pathlib import Path
from typing import Any

from kaggle_library import baselines, load_game, select_game

# Botbout's limits replace these settings.
CLOCK_SETTINGS = ("actTimeout", "runTimeout", "agentTimeout", "timeout")
SEED_SETTINGS = ("seed", "randomSeed")
# Packages that a game imports only once a match has started. Lux AI would carry on without them, and blame the bots.
LATE_IMPORTS = {
    "lux_ai_s3": ["jax", "gymnax", "gymnasium"],
    "pyxis": ["universal-pathlib", "pydantic", "scipy", "pettingzoo"],
    "reinforce_tactics": ["pandas"],
}
REFUSED = {
    "cabt": "its native library shuffles without a seed, so a match cannot be replayed",
    "football": "it needs a simulator that is not part of the library",
    "open_spiel_env": "it sends the true state to the agents; use `openspiel:NAME` instead",
}


def game_files() -> dict[str, Path]:
    """Each game's specification file. Finding them imports nothing."""
    library = importlib.util.find_spec("kaggle_environments")
    assert library and library.origin
    folders = sorted((Path(library.origin).parent / "envs").iterdir())
    return {path.name: path / f"{path.name}.json" for path in folders if (path / f"{path.name}.py").exists()}


def list_games() -> list[dict[str, str]]:
    games = []
    for name, file in game_files().items():
        if name not in REFUSED and file.exists():
            specification = json.loads(file.read_text(encoding="utf-8"))
            games.append({"name": name, "note": specification.get("title", "")})
    return games


def defaults_of(section: str, specification: Any) -> dict[str, Any]:
    """The default of each field of "configuration" or "observation". A game may give a schema or just a value."""
    schemas = importlib.import_module("kaggle_environments.utils").schemas
    common = {"configuration": schemas.configuration, **schemas.state.properties}[section].properties
    fields = {**common, **specification.get(section, {})}
    return {key: field.get("default") if isinstance(field, dict) else field for key, field in fields.items()}


def options_of(settings: dict[str, Any]) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for key, default in settings.items():
        if key in SEED_SETTINGS:
            options[key] = -1
        elif key not in CLOCK_SETTINGS and default is not None:
            options[key] = default
    return options


def describe(name: str) -> dict[str, Any]:
    others = "Run `botbout games kaggle` to list the games."
    refusal = REFUSED.get("open_spiel_env" if name.startswith("open_spiel") else name)
    if refusal:
        return {"error": f"Kaggle's `{name}` cannot be played: {refusal}", "remedy": others}
    if name not in game_files():
        return {"error": f"kaggle-environments has no game `{name}`", "remedy": others}
    select_game(name)
    try:
        specification = load_game().specification
    except ModuleNotFoundError as error:
        remedy = f"Run `{sys.executable} -m pip install kaggle-environments`, which installs its dependencies."
        return {"error": f"Kaggle's `{name}` imports `{error.name}`, which is missing", "remedy": remedy}
    except Exception as error:
        return {"error": f"Kaggle's `{name}` does not load: {type(error).__name__}: {error}", "remedy": others}

    settings = defaults_of("configuration", specification)
    move_ms = round(settings["actTimeout"] * 1000)
    bank_ms = round(defaults_of("observation", specification)["remainingOverageTime"] * 1000)
    starters = {path.stem for path in Path(__file__).with_name("starters").glob("*.py")}
    return {
        "name": f"kaggle-{name}",
        "requires": ["kaggle-environments", *LATE_IMPORTS.get(name, [])],
        "seats": max(specification["agents"]),
        "min_seats": min(specification["agents"]),
        "limits": {"move_time": f"{move_ms}ms", "time_bank": f"{bank_ms}ms"},
        "options": {"environment": name, **options_of(settings)},
        "starters": sorted(starters & set(baselines())),
    }


if __name__ == "__main__":
    print(json.dumps(list_games() if sys.argv[1] == "--list" else describe(sys.argv[1])))
