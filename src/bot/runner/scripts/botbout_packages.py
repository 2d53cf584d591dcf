"""Imports installed packages into a warm interpreter before the bot runs.

Only packages on an allow-list are considered. Versions differ, so each is first imported in a fork as a trial. It must
print nothing, use no randomness, and leave no thread, open file or new file behind.
"""

from __future__ import annotations

import _thread
import os
import signal
import sys
from importlib import machinery

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Callable

    # A module, and the names that may be imported from it.
    Import = tuple[str, tuple[str, ...]]

# These have no random generator of their own, or use one that is seeded for each turn.
ALLOWED = frozenset(
    "numpy scipy pandas sklearn numexpr bottleneck bitarray gmpy2 PIL yaml orjson ujson "
    "chess networkx sortedcontainers".split()
)
TRIAL_CPU_SECONDS = 8
MAX_TRIALS = 3


def module_name(path: str) -> str:
    folder, name = os.path.split(path)
    return os.path.basename(folder) if name == "__init__.py" else name[: -len(".py")]


def used_modules(bot: str, compiled: dict[str, CodeType]) -> list[CodeType]:
    """The bot's entry point, and those of its modules that it names at the top level, directly or indirectly."""
    paths = [bot]
    for path in paths:
        names = {part for name in compiled[path].co_names for part in name.split(".")}
        paths += [other for other in compiled if module_name(other) in names and other not in paths]
    return [compiled[path] for path in paths]


def may_set_an_option(module: CodeType) -> bool:
    """Whether a module may set an environment variable that a package reads when it is imported."""
    if "environ" not in module.co_names:
        return False
    variables = [constant for constant in module.co_consts if isinstance(constant, str) and constant.isupper()]
    # Thread counts are always one, and no package reads Botbout's variables.
    return any(not name.endswith("_THREADS") and not name.startswith("BOTBOUT_") for name in variables)


def imports_of(module: CodeType, packages: frozenset[str]) -> list[Import]:
    """The modules of `packages` that a module names at its top level."""
    # `from scipy import stats` compiles to the name "scipy" and the constant ("stats",).
    tuples = [constant for constant in module.co_consts if isinstance(constant, tuple)]
    members = tuple(name for names in tuples for name in names if name in module.co_names)
    return [(name, members) for name in module.co_names if name.partition(".")[0] in packages]


def load(module: str, names: tuple[str, ...]) -> None:
    __import__(module, fromlist=names)
    # NumPy 2 imports this lazily, which would be in each turn.
    if "numpy" in sys.modules:
        __import__("numpy.random")


def snapshot(random_state: Callable[[], object]) -> object:
    """Everything that an import must leave unchanged."""
    sys.stdout.flush()
    free_descriptor = os.dup(1)
    os.close(free_descriptor)
    threads = _thread._count(), os.stat("/proc/self/task").st_nlink
    return free_descriptor, threads, sorted(os.listdir()), sorted(os.listdir(os.environ["HOME"])), random_state()


def has_unknown_compiled_code(installed: set[str]) -> bool:
    """Whether an extension from another package is loaded. It could hold a generator that no trial can see."""
    return any(
        name.partition(".")[0] in installed - ALLOWED
        and isinstance(getattr(module, "__loader__", None), machinery.ExtensionFileLoader)
        for name, module in list(sys.modules.items())
    )


def count_safe(imports: list[Import], installed: set[str], random_state: Callable[[], object]) -> int:
    """How many of the imports, from the first on, are safe. A fork tries them, and prints a zero after each."""
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            os.dup2(writer, 1)
            os.dup2(writer, 2)
            signal.setitimer(signal.ITIMER_PROF, TRIAL_CPU_SECONDS)
            os.urandom = lambda _size: os._exit(0)
            before = snapshot(random_state)
            for module, names in imports:
                load(module, names)
                if snapshot(random_state) != before or has_unknown_compiled_code(installed):
                    break
                os.write(1, b"\0")
        finally:
            os._exit(0)

    os.close(writer)
    with open(reader, "rb") as report:
        printed = report.read(len(imports))
    os.waitpid(child, 0)
    return len(printed) - len(printed.lstrip(b"\0"))


def preload(bot: str, compiled: dict[str, CodeType], installed: set[str], random_state: Callable[[], object]) -> None:
    """Import what is safe. `random_state` returns a value that changes whenever the bot could see a difference."""
    modules = used_modules(bot, compiled)
    if any(may_set_an_option(module) for module in modules):
        return

    # The bot may put any of its folders on its path, and then its own copy of a package wins.
    own = {name.partition(".")[0] for _, folders, files in os.walk(os.environ["HOME"]) for name in folders + files}
    packages = (ALLOWED & installed) - own
    imports = [found for module in modules for found in imports_of(module, packages)]

    for _ in range(MAX_TRIALS):
        safe = count_safe(imports, installed, random_state) if imports else 0
        if safe == len(imports):
            break
        unsafe_package = imports[safe][0].partition(".")[0]
        imports = imports[:safe] + [it for it in imports[safe:] if it[0].partition(".")[0] != unsafe_package]
    for module, names in imports[:safe]:
        load(module, names)
