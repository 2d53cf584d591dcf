"""Prepares the interpreter in which a game's driver imports a submission.

BOTBOUT_SUBMISSION is the submission's file or package, and BOTBOUT_SUBMISSION_ROOT is the top of what was submitted.
BOTBOUT_GAME is the folder with the game's files. BOTBOUT_REQUIRES names the game's packages, separated by spaces.
"""

from __future__ import annotations

import os
import sys
from importlib import machinery

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType, TracebackType
    from typing import Any

SUBMISSION = os.environ["BOTBOUT_SUBMISSION"]
SUBMISSION_ROOT = os.environ["BOTBOUT_SUBMISSION_ROOT"] + os.sep
GAME = os.environ["BOTBOUT_GAME"]
DRIVER = os.environ["BOTBOUT_DRIVER"]
# A traceback keeps this many frames after the last one in the submission.
LIBRARY_FRAMES = 2


def is_submitted(path: str) -> bool:
    return os.path.abspath(path).startswith(SUBMISSION_ROOT)


def is_in_submission(spec: machinery.ModuleSpec) -> bool:
    paths = spec.submodule_search_locations or [spec.origin or os.sep]
    return any(map(is_submitted, paths))


def has_code(spec: machinery.ModuleSpec) -> bool:
    """False for a folder of data, which Python would import as an empty namespace package."""
    if spec.origin:
        return True
    folders = spec.submodule_search_locations or []
    return any(name.endswith(".py") for folder in folders for _, _, names in os.walk(folder) for name in names)


def find_in(name: str, folders: list[str]) -> machinery.ModuleSpec | None:
    spec = machinery.PathFinder.find_spec(name, folders)
    if spec is None or spec.submodule_search_locations is None:
        return spec
    # A namespace package would otherwise follow later changes to sys.path.
    spec.submodule_search_locations = list(spec.submodule_search_locations)
    return spec if has_code(spec) else None


def is_required(name: str) -> bool:
    """Whether the module `name` belongs to one of the game's packages."""
    from importlib import metadata

    installed = [folder for folder in sys.path if not is_submitted(folder)]
    for package in os.environ["BOTBOUT_REQUIRES"].split():
        if package.replace("-", "_").lower() == name.lower():
            return True
        for distribution in metadata.distributions(name=package, path=installed):
            if any(file.parts[0].partition(".")[0] == name for file in distribution.files or []):
                return True
    return False


class OrganisersCopy:
    """Imports the engine from the game's folder or packages, even if the submission puts its own copy first."""

    @staticmethod
    def find_spec(name: str, path: Any, _target: Any = None) -> machinery.ModuleSpec | None:
        if path is not None:
            return None
        in_game = find_in(name, [GAME])
        if in_game and in_game.origin == DRIVER:
            # The driver is not part of the engine, so a student's module may have the same name.
            return find_in(name, [os.path.dirname(SUBMISSION)])
        if in_game:
            return in_game

        usual = machinery.PathFinder.find_spec(name)
        if usual is None or not is_in_submission(usual):
            return usual
        installed = find_in(name, [folder for folder in sys.path if not is_submitted(folder)])
        return installed if installed and is_required(name) else usual


def is_stray_output() -> bool:
    """Whether the caller is the submission, or a module that prints a banner while it is imported."""
    frame: FrameType | None = sys._getframe()
    while frame:
        if frame.f_code.co_filename.startswith((SUBMISSION_ROOT, "<frozen importlib")):
            return True
        frame = frame.f_back
    return False


class DriversStdout:
    """Stdout for the driver, and stderr for the submission and anything that it calls."""

    def __init__(self, stdout: Any) -> None:
        self.drivers = stdout
        self.stderr = sys.stderr

    def __getattr__(self, name: str) -> Any:
        if is_stray_output():
            return getattr(self.stderr, name)
        # An unfinished line of the student's then belongs to the turn that printed it.
        self.stderr.flush()
        return getattr(self.drivers, name)


def print_traceback(kind: type[BaseException], error: BaseException, frames: TracebackType | None) -> None:
    """Print the submission's part of a traceback. A library's many frames would push it out of the record."""
    import traceback

    files = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(frames)]
    own = [index for index, file in enumerate(files) if file.startswith(SUBMISSION_ROOT)]
    limit = None
    if own:
        limit = own[-1] - own[0] + 1 + LIBRARY_FRAMES
        for _ in range(own[0]):
            frames = frames and frames.tb_next
    traceback.print_exception(kind, error, frames, limit)


def set_up() -> None:
    # The driver's folder and the kit are already first.
    sys.path.insert(2, os.path.dirname(SUBMISSION))
    if GAME not in sys.path:
        sys.path.insert(0, GAME)
    finder: Any = OrganisersCopy
    sys.meta_path.insert(sys.meta_path.index(machinery.PathFinder), finder)
    stdout: Any = DriversStdout(sys.stdout)
    sys.stdout = sys.__stdout__ = stdout  # type: ignore[misc]
    sys.excepthook = print_traceback
