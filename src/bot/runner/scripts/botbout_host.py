"""Runs a Python bot as `python3 BOT STATE` would, but with `random` seeded, and from a warm start if asked.

    botbout_host.py check|cold|warm KIT stock|other BOT PACKAGE ROOTS [ARGUMENT...]

With a PACKAGE, the bot is run as a module of it, as by `python3 -m`. ROOTS lists more folders to import from.
If BOTBOUT_DRIVER names a game's driver, that runs instead, and BOT is the submission for it to import.
If BOTBOUT_DEBUG is set, botbout_debug.py gives the bot its turns, under a debugger or a profiler.
A warm start imports standard modules and safe packages, and compiles the bot without running it. It then forks
for each turn. Both starts run the bot through the same code, so that they give the same output and exit code.
"""

from __future__ import annotations

import sys

# Loaded with the interpreter, so no bot's own module can take their place.
ALWAYS_LOADED = frozenset(sys.modules)

import _signal  # type: ignore[import-not-found]  # noqa: E402
import atexit  # noqa: E402
import faulthandler  # noqa: E402
import gc  # noqa: E402
import io  # noqa: E402
import os  # noqa: E402
from importlib import machinery  # noqa: E402
from types import CodeType, ModuleType  # noqa: E402

# On import, random arranges to seed itself from the system after each fork, which is neither free nor repeatable.
register_at_fork = os.register_at_fork
os.register_at_fork = lambda **_hooks: None
import random  # noqa: E402

os.register_at_fork = register_at_fork

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

# Imported early if the bot names them. None does anything on import that a bot could notice.
PRELOADABLE = frozenset(
    "__future__ argparse array bisect collections copy dataclasses datetime decimal enum fractions functools "
    "hashlib heapq itertools json math operator pathlib re statistics string struct time traceback typing".split()
)
CONTROL_FD = 3
MAX_PRECOMPILED_BYTES = 1 << 20
# Botbout sends this after a timeout. The bot then prints its stack, and dies.
STACK_SIGNAL = _signal.SIGUSR2

MODE, KIT, KIT_ORIGIN, BOT, PACKAGE = sys.argv[1:6]
ROOTS = [root for root in sys.argv[6].split(os.pathsep) if root]
ARGUMENTS = sys.argv[7:]
DRIVER = os.environ.get("BOTBOUT_DRIVER")
if DRIVER:
    BOT = DRIVER
# Where the bot's imports start: its own folder, or the one that holds its package.
FOLDER = BOT.rsplit(os.sep, PACKAGE.count(".") + 2 if PACKAGE else 1)[0]
# PyPy has no reference counts, so only its normal exit closes and flushes what a bot left open.
CAN_EXIT_QUICKLY = sys.implementation.name == "cpython"

precompiled: dict[str, CodeType] = {}
turn_seed = 0
seedings = 0
numpy_seedings = 0


def next_seed() -> int:
    global seedings
    seedings += 1
    return turn_seed + ((seedings - 1) << 32)


def seed_a_fork() -> None:
    """Give a child process of the bot its own series of seeds, derived from a seed that the parent skips."""
    global turn_seed
    turn_seed = next_seed() << 64
    random.seed()


def seed_from_turn(generator: random.Random, a: Any = None, version: int = 2) -> None:
    """Random.seed, except that "no seed" means the turn's seed, and a different one each time."""
    original_seed(generator, next_seed() if a is None else a, version)


original_seed = random.Random.seed
setattr(random.Random, "seed", seed_from_turn)  # noqa: B010
random.seed = vars(random)["_inst"].seed


def numpy_entropy(_bits: int) -> int:
    """The entropy for a NumPy generator that is created without a seed."""
    global numpy_seedings
    numpy_seedings += 1
    return (turn_seed << 32) + numpy_seedings


def seed_numpy() -> None:
    """Seed NumPy's global generator, and those that the bot will make, whenever NumPy is imported."""
    generators = sys.modules["numpy.random"]
    setattr(generators.bit_generator, "randbits", numpy_entropy)  # noqa: B010
    generators.seed(turn_seed & 0xFFFFFFFF)


class SeededNumPy(machinery.SourceFileLoader):
    """Finds and loads numpy.random as usual, and then seeds it."""

    @classmethod
    def find_spec(cls, name: str, path: Any, _target: Any = None) -> machinery.ModuleSpec | None:
        spec = machinery.PathFinder.find_spec(name, path) if name == "numpy.random" else None
        if spec and type(spec.loader) is machinery.SourceFileLoader:
            spec.loader = cls(name, spec.loader.path)
        return spec

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        if hasattr(module, "bit_generator"):
            seed_numpy()


sys.meta_path.insert(0, SeededNumPy)


def compile_file(path: str) -> CodeType:
    with open(path, "rb") as file:
        return compile(file.read(), path, "exec", dont_inherit=True)


def seed_turn(seed: int) -> None:
    """Seed all randomness from a turn's seed. The kit of a long-lived bot calls this for each turn."""
    global turn_seed, seedings, numpy_seedings
    turn_seed = seed
    seedings = 0
    numpy_seedings = 0
    random.seed()
    if hasattr(sys.modules.get("numpy.random"), "bit_generator"):
        seed_numpy()


def run_bot(seed: int) -> int:
    """Run the bot as a fresh __main__, and return its exit code."""
    if debugging:
        debugging["attach"]()
    seed_turn(seed)
    register_at_fork(after_in_parent=next_seed, after_in_child=seed_a_fork)
    sys.modules["__main__"] = main = ModuleType("__main__")
    vars(main).update(__file__=BOT, __cached__=None, __builtins__=sys.modules["builtins"], __annotations__={})
    main.__loader__ = machinery.SourceFileLoader("__main__", BOT)
    try:
        if PACKAGE:
            main.__package__ = PACKAGE
            __import__(PACKAGE)
        exec(precompiled.get(BOT) or compile_file(BOT), vars(main))
    except SystemExit as stop:
        if stop.code is None or isinstance(stop.code, int):
            return (stop.code or 0) & 0xFF
        print(stop.code, file=sys.stderr)
        return 1
    except BaseException as error:
        report(error)
        return 1
    return 0


def report(error: BaseException) -> None:
    """Print a traceback without this file's frames."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals is globals():
        frames = frames.tb_next
    sys.excepthook(type(error), error.with_traceback(frames), frames)


def shadowed_modules() -> list[str]:
    """The loaded modules whose names are also those of modules in the bot's folder."""
    own = {name.partition(".")[0] for name in os.listdir(FOLDER) if is_module(os.path.join(FOLDER, name))}
    own -= ALWAYS_LOADED.union(sys.builtin_module_names)
    return [name for name in sys.modules if name.partition(".")[0] in own]


def is_module(path: str) -> bool:
    return path.endswith((".py", ".so")) or os.path.exists(os.path.join(path, "__init__.py"))


def set_up_bots_environment() -> None:
    sys.argv = [BOT, *ARGUMENTS]
    sys.path[:0] = [FOLDER, KIT]
    sys.path += ROOTS
    faulthandler.register(STACK_SIGNAL, file=2, all_threads=True, chain=True)
    if DRIVER:
        load_script("botbout_submission")["set_up"]()


def load_script(name: str) -> dict[str, Any]:
    """Run one of the scripts beside this one, and return its globals."""
    script: dict[str, Any] = {"__name__": name}
    exec(compile_file(os.path.join(os.path.dirname(__file__), f"{name}.py")), script)
    return script


def start_cold() -> NoReturn:
    for name in shadowed_modules():
        del sys.modules[name]
    set_up_bots_environment()
    sys.exit(run_bot(int(os.environ["BOTBOUT_SEED"])))


class Precompiled(machinery.SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        return precompiled[self.path]


def source_files() -> list[str]:
    """The modules that the bot could import, those in packages last."""
    folders = [folder for folder in (FOLDER, KIT, *ROOTS) if os.path.isdir(folder)]
    found = []
    for folder in folders:
        for path in sorted(os.path.join(folder, name) for name in os.listdir(folder)):
            if path.endswith(".py"):
                found.append(path)
            elif path not in folders and (BOT.startswith(path + os.sep) or (os.path.isdir(path) and is_module(path))):
                folders.append(path)
    return found


def precompile() -> None:
    """Compile the bot and its modules. A file with an error or a warning is compiled in each turn instead."""
    room = MAX_PRECOMPILED_BYTES
    for path in [BOT, *(path for path in source_files() if path != BOT)]:
        room -= os.path.getsize(path)
        if room < 0:
            return
        stderr = sys.stderr
        sys.stderr = io.StringIO()
        try:
            code = compile_file(path)
            if not sys.stderr.getvalue():
                precompiled[path] = code
        except Exception:
            pass
        finally:
            sys.stderr = stderr


def serve_precompiled(folder: str) -> None:
    def load_source(name: str, path: str) -> machinery.SourceFileLoader:
        return (Precompiled if path in precompiled else machinery.SourceFileLoader)(name, path)

    loaders: list[Any] = [
        (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
        (load_source, machinery.SOURCE_SUFFIXES),
        (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
    ]
    finder = sys.path_importer_cache[folder] = machinery.FileFinder(folder, *loaders)
    finder.find_spec("__main__")  # Lists the folder now, once.


def is_our_kit(name: str) -> bool:
    """Whether importing `name` runs only our code: a module of the kit, or the bot's unchanged copy of one."""
    ours = precompiled.get(os.path.join(KIT, name + ".py"))
    if ours is None:
        return False
    own = machinery.PathFinder.find_spec(name, [FOLDER])
    return own is None or precompiled.get(own.origin or "") == ours


def random_state() -> object:
    """A value that changes when anything uses randomness, or loads a module named like one of the bot's modules."""
    generators = sys.modules.get("numpy.random")
    is_as_seeded = generators is None or generators.get_state()[1][0] == turn_seed
    return seedings, numpy_seedings, hash(random.getstate()), is_as_seeded, shadowed_modules()


def preload_packages(named: set[str]) -> None:
    folders = [folder for folder in sys.path if folder.endswith("-packages") and os.path.isdir(folder)]
    installed = {name.partition(".")[0] for folder in folders for name in os.listdir(folder)} - {""}
    # Elsewhere, system libraries that numeric packages load do not survive a fork.
    if sys.platform == "linux" and BOT in precompiled and any(name.partition(".")[0] in installed for name in named):
        load_script("botbout_packages")["preload"](BOT, precompiled, installed, random_state)


def warm_up() -> bool:
    """Do all that can be done before a turn. False if the bot has to start cold after all."""
    precompile()
    named = {name for code in precompiled.values() for name in code.co_names}
    for name in sorted(named & PRELOADABLE):
        __import__(name)
    preload_packages(named)
    if shadowed_modules():
        return False
    set_up_bots_environment()
    for folder in {FOLDER, KIT, *map(os.path.dirname, precompiled)}:
        serve_precompiled(folder)
    # A game's module imports the core, so a bot's own core would run before the clock does.
    if KIT_ORIGIN == "stock" and ("botbout_core" not in named or is_our_kit("botbout_core")):
        for name in filter(is_our_kit, sorted(named)):
            __import__(name)
    return True


def exit_quickly(code: int, preloaded: int) -> NoReturn:
    """End as the interpreter would, without the milliseconds that it spends freeing what we loaded."""
    if "threading" in sys.modules:
        try:
            sys.modules["threading"]._shutdown()
        except BaseException as error:
            report(error)
    atexit._run_exitfuncs()
    flushed = flush()
    sys.stdout = sys.__stdout__
    sys.stderr = sys.__stderr__
    # Dropping the bot's modules runs its finalisers and closes its files. The first collection puts each object
    # before those that it holds, so that a file's buffer is written before its descriptor is closed.
    gc.collect()
    del sys.modules["__main__"]
    while len(sys.modules) >= preloaded:
        sys.modules.popitem()
    gc.collect()
    os._exit(code if flush() and flushed else 120)


def flush() -> bool:
    try:
        for stream in (sys.stdout, sys.stderr):
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()
    except Exception:
        return False
    return True


def prime_caches() -> None:
    """Call the functions that most turns call, so that no fork has to copy a page to fill the interpreter's caches."""
    json = sys.modules.get("json")
    for _ in range(64):
        random.seed()
        cells = list(range(9))
        random.shuffle(cells)
        random.choice(random.sample(cells, random.randint(1, 2)))
        os.environ["BOTBOUT_SEED"] = "0"
        with open(os.devnull, "rb") as state, open(os.devnull, "w") as output:
            print(json and json.dumps(json.loads(state.read() + b'{"a": [1, "b"]}')), file=output)
        flush()


def fill_holes() -> list[object]:
    """Objects of each small size, to fill the gaps in the heap. A fork then copies fewer pages to make its own."""
    strings = [bytes(size - 33) for size in range(48, 513, 16) for _ in range(8192 // size)]
    return [*strings, *range(1000, 1256), *(object() for _ in range(128))]


def start_warm() -> None:
    os.environ.pop("LD_BIND_NOW", None)  # It was for this interpreter, and a cold bot does not see it.
    cold_command = [sys.executable, __file__, "cold", *sys.argv[2:]]
    warm = warm_up()
    if warm:
        prime_caches()
    preloaded = len(sys.modules)
    gc.collect()
    _filling = fill_holes()
    if hasattr(gc, "freeze"):
        gc.freeze()  # The collector would otherwise touch, and so copy, every page of each fork.
    # The signal goes to the whole process group, but only the bot's stack is wanted.
    usual_mask = _signal.pthread_sigmask(_signal.SIG_BLOCK, [STACK_SIGNAL])
    os.write(CONTROL_FD, b"0 0 0\n")
    while line := os.read(CONTROL_FD, 64):
        child = os.fork()
        if child == 0:
            try:
                os.close(CONTROL_FD)
                _signal.pthread_sigmask(_signal.SIG_SETMASK, usual_mask)
                os.environ["BOTBOUT_SEED"], os.environ["BOTBOUT_TIME_MS"] = line.decode().split()
                if not warm:
                    os.execv(sys.executable, cold_command)
                code = run_bot(int(line.split()[0]))
                if CAN_EXIT_QUICKLY:
                    exit_quickly(code, preloaded)
            except BaseException:
                os._exit(1)
            sys.exit(code)
        _, status, usage = os.wait4(child, 0)
        os.write(CONTROL_FD, b"%d %d %d\n" % (status, (usage.ru_utime + usage.ru_stime) * 1e6, usage.ru_maxrss))


def check() -> None:
    try:
        compile_file(BOT)
    except (SyntaxError, ValueError, MemoryError, RecursionError) as error:
        report(error)
        sys.exit(1)


if sys.path[0] == os.path.dirname(__file__):
    del sys.path[0]
sys.modules["botbout_host"] = sys.modules["__main__"]  # Also keeps these globals alive once the bot is __main__.
debugging = load_script("botbout_debug") if "BOTBOUT_DEBUG" in os.environ else None
{"check": check, "cold": start_cold, "warm": start_warm}[MODE]()
