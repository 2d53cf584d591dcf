"""The baseline team that comes with the engine."""

from pacman_engine import engine_module, member

create_team = member(engine_module("baseline_team"), "create_team")
