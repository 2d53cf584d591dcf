"""Finds the organiser's engine, and hides whether its names are in camelCase or in snake_case."""

from __future__ import annotations

import functools
import importlib
import importlib.util
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder

TYPE_CHECKING = False  # Importing typing would slow every launch.
if TYPE_CHECKING:
    from typing import Any

ROOT = os.path.join(os.path.dirname(os.path.abspath(__file__)), "engine")
# The package that the snake_case engine imports itself from.
PACKAGE = "contest"


@functools.lru_cache(maxsize=None)
def engine_folder() -> str:
    """The folder with capture.py that is nearest to the top."""
    folders = [folder for folder, _, files in os.walk(ROOT) if "capture.py" in files]
    if not folders:
        raise FileNotFoundError("the folder has no capture.py")
    return min(folders, key=lambda folder: (folder.count(os.sep), folder))


@functools.lru_cache(maxsize=None)
def is_package() -> bool:
    with open(os.path.join(engine_folder(), "capture.py"), "rb") as source:
        return f"from {PACKAGE}.".encode() in source.read()


class EngineFinder:
    """Imports the organiser's engine, even if a submission has its own copy. Teams import `game` and `contest.game`."""

    @staticmethod
    def find_spec(name: str, path: Any, _target: Any = None) -> ModuleSpec | None:
        if path is not None:
            return None
        folder = engine_folder()
        if name == PACKAGE and is_package():
            package = ModuleSpec(name, None, is_package=True)
            package.submodule_search_locations = [folder]
            initialiser = os.path.join(folder, "__init__.py")
            return importlib.util.spec_from_file_location(name, initialiser) if os.path.exists(initialiser) else package
        spec = PathFinder.find_spec(name, [folder])
        return spec if spec and spec.origin else None


@functools.lru_cache(maxsize=None)
def camel_case(name: str) -> str:
    first, *others = name.split("_")
    return first + "".join(word.capitalize() for word in others)


def spelling(owner: Any, name: str) -> str:
    """How `owner` spells the snake_case `name`. Some forks mix both styles, so each name is looked up."""
    return name if hasattr(owner, name) else camel_case(name)


def member(owner: Any, name: str) -> Any:
    return getattr(owner, spelling(owner, name))


def has_module(name: str) -> bool:
    return os.path.exists(os.path.join(engine_folder(), f"{name}.py"))


def engine_module(name: str) -> Any:
    """Import the engine's module with the snake_case `name`. From then on, teams can import the engine too."""
    finder: Any = EngineFinder
    if finder not in sys.meta_path:
        sys.meta_path.insert(0, finder)
    spelt = name if has_module(name) else camel_case(name)
    return importlib.import_module(f"{PACKAGE}.{spelt}" if is_package() else spelt)
