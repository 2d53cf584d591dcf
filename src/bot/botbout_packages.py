"""Chooses the installed packages that a warm interpreter may import before the bot runs.

One is safe if a turn cannot tell: imported on trial, it prints nothing, draws no chance, and leaves no thread, open
file or new file. Compiled code can hold a generator that no trial sees, so it has to be known.
"""

from __future__ import annotations

import _ast
import _thread
import os
import signal
import sys
from importlib import machinery

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Iterator

    # A module, and the names that are taken from it.
    Import = tuple[str, tuple[str, ...]]

# These have no chance of their own, or take it from NumPy, which is seeded for each turn.
KNOWN_COMPILED = frozenset("numpy scipy pandas sklearn numexpr bottleneck bitarray gmpy2 PIL yaml orjson ujson".split())
# Seconds of CPU time for one trial, and how many packages may fail theirs.
TRIAL_TIME = 8
MOST_TRIALS = 3
FUNCTIONS = (_ast.FunctionDef, _ast.AsyncFunctionDef)


def walk(node: Any, certain: bool = True) -> Iterator[tuple[Any, bool]]:
    """Each node of a syntax tree, and whether it is outside all functions and conditions."""
    yield node, certain
    certain = certain and not isinstance(node, (*FUNCTIONS, _ast.If, _ast.ExceptHandler))
    for field in node._fields:
        value = getattr(node, field, None)
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, _ast.AST):
                yield from walk(child, certain)


def sets_an_option(node: Any) -> bool:
    """Whether it sets an environment variable, which a package may read as it is imported. Threads are one anyway."""

    def is_environ(value: Any) -> bool:
        return getattr(value, "attr", getattr(value, "id", None)) == "environ"

    if isinstance(node, _ast.Subscript) and isinstance(node.ctx, _ast.Store) and is_environ(node.value):
        return not str(getattr(node.slice, "value", "")).endswith("_THREADS")
    return isinstance(node, _ast.Attribute) and node.attr in ("setdefault", "update") and is_environ(node.value)


def wanted(bot: str, sources: list[str], installed: set[str]) -> list[Import]:
    """What the bot, and those of its modules that it imports, take from installed packages."""
    reached, has_options = [bot], False
    found: dict[Import, None] = {}
    for path in reached:
        with open(path, "rb") as file:
            tree = compile(file.read(), path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
        for node, certain in walk(tree):
            has_options |= sets_an_option(node)
            imports: list[Import] = []
            if isinstance(node, _ast.Import):
                imports = [(alias.name, ()) for alias in node.names]
            elif isinstance(node, _ast.ImportFrom):
                imports = [("." * node.level + (node.module or ""), tuple(alias.name for alias in node.names))]
            for module, names in imports:
                top, parts = module.partition(".")[0], {*module.split("."), *names}
                # A large package that only a rare branch wants would slow every fork, and count as its memory.
                if top in installed and (certain or top == "numpy"):
                    found[module, names] = None
                reached += [other for other in sources if module_name(other) in parts and other not in reached]
    return [] if has_options else list(found)


def module_name(path: str) -> str:
    folder, name = os.path.split(path)
    return os.path.basename(folder) if name == "__init__.py" else name[:-3]


def load(module: str, names: tuple[str, ...]) -> None:
    __import__(module, fromlist=names)
    # NumPy 2 would leave this to each turn.
    if "numpy" in sys.modules:
        __import__("numpy.random")


def traces(chance: Callable[[], object]) -> object:
    """All that an import must leave as it is."""
    sys.stdout.flush()
    os.close(spare := os.dup(1))
    threads = _thread._count(), os.stat("/proc/self/task").st_nlink
    return spare, threads, sorted(os.listdir()), sorted(os.listdir(os.environ["HOME"])), chance()


def has_unknown_compiled_code(installed: set[str]) -> bool:
    return any(
        name.partition(".")[0] in installed - KNOWN_COMPILED
        and isinstance(getattr(module, "__loader__", None), machinery.ExtensionFileLoader)
        for name, module in list(sys.modules.items())
    )


def trial(imports: list[Import], installed: set[str], chance: Callable[[], object]) -> int:
    """How many of the imports, from the first on, are safe. A fork tries them, and prints a zero after each."""
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.dup2(writer, 1)
            os.dup2(writer, 2)
            signal.setitimer(signal.ITIMER_PROF, TRIAL_TIME)
            os.urandom = lambda _size: os._exit(0)
            before = traces(chance)
            for module, names in imports:
                load(module, names)
                if traces(chance) != before or has_unknown_compiled_code(installed):
                    break
                os.write(1, b"\0")
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb") as report:
        printed = report.read(len(imports))
    os.waitpid(child, 0)
    return len(printed) - len(printed.lstrip(b"\0"))


def preload(bot: str, sources: list[str], installed: set[str], chance: Callable[[], object]) -> None:
    """Import what is safe. `chance` gives a value that changes whenever the bot could see a difference."""
    # The bot may put any of its folders on its path, and then its own copy of a package wins.
    own = {name.partition(".")[0] for _, folders, files in os.walk(os.environ["HOME"]) for name in folders + files}
    imports = wanted(bot, sources, installed - own)
    for _ in range(MOST_TRIALS):
        safe = trial(imports, installed, chance) if imports else 0
        if safe == len(imports):
            break
        package = imports[safe][0].partition(".")[0]
        imports = imports[:safe] + [it for it in imports[safe:] if it[0].partition(".")[0] != package]
    for module, names in imports[:safe]:
        load(module, names)
