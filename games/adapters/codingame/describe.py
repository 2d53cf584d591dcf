"""Checks the organiser's jars, and reads the numbers of players and leagues from the game's config folder."""

from __future__ import annotations

import json
import re
import sys
import zipfile
from pathlib import Path
from typing import Any

ENGINE = Path("engine")
CLASSES = {
    "the game's referee": "com/codingame/game/Referee.class",
    "the CodinGame SDK": "com/codingame/gameengine/core/RefereeMain.class",
}
HOW_TO_BUILD = "name a jar that includes its dependencies, or a folder with the referee's jar and theirs"


def settings_in(config: Path) -> dict[str, str]:
    return dict(re.findall(r"^\s*(\w+)\s*=\s*(\w+)", config.read_text(errors="replace"), re.MULTILINE))


def describe(argument: str) -> dict[str, Any]:
    classes = set()
    for jar in ENGINE.rglob("*.jar"):
        if not zipfile.is_zipfile(jar):
            return {"error": f"{jar.relative_to(ENGINE)} is not a valid jar", "remedy": "build it again"}
        with zipfile.ZipFile(jar) as archive:
            classes.update(archive.namelist())
    for what, name in CLASSES.items():
        if name not in classes:
            return {"error": f"{argument} has no jar that contains {what} ({name})", "remedy": HOW_TO_BUILD}

    # Each league may have a config.ini of its own, below the game's.
    config = min(ENGINE.rglob("config.ini"), key=lambda path: (len(path.parts), path), default=None)
    if config is None:
        return {}
    settings = settings_in(config)
    leagues = [int(path.name[5:]) for path in config.parent.iterdir() if re.fullmatch(r"level\d+", path.name)]
    description: dict[str, Any] = {}
    if leagues:
        description["options"] = {"league": max(leagues)}
        league_config = config.parent / f"level{max(leagues)}" / config.name
        if league_config.is_file():
            settings.update(settings_in(league_config))
    if settings.get("type", "multi") != "multi":
        return {"error": f"{argument} is a single-player game", "remedy": "use a game with type=multi in config.ini"}

    for key, setting in (("min_seats", "min_players"), ("seats", "max_players")):
        count = settings.get(setting, "2")
        if not count.isdecimal():
            return {"error": f"{setting} in config.ini is not a number", "remedy": f"write it like {setting}=2"}
        description[key] = int(count)
    return description


print(json.dumps(describe(sys.argv[1])))
