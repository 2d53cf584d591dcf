"""Gives a Python bot its recorded turns, and starts a debugger or a profiler when it reads the one to inspect.

botbout_host.py loads this if BOTBOUT_DEBUG holds its settings. The last argument names the state file, or for a bot
that reads stdin a JSON list of its turns.
"""

from __future__ import annotations

import atexit
import builtins
import io
import json
import os
import signal
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType, TracebackType
    from typing import Any, NoReturn

SETTINGS = json.loads(os.environ["BOTBOUT_DEBUG"])
INPUT_FILE = sys.argv[-1]
THIS_FILE = sys._getframe().f_code.co_filename
# A turn that is profiled for a summary is stopped once its CPU time is this many times its limit.
MOST_OVERRUN = 3
# A driver replaces these.
USERS_STDIN = sys.stdin
USERS_STDOUT = sys.stdout
USERS_STDERR = sys.stderr


def say(message: str) -> None:
    print(f"botbout: {message}", file=USERS_STDERR, flush=True)


def is_own(path: str) -> bool:
    """Whether the student wrote the file at `path`."""
    return path.startswith(SETTINGS["root"] + os.sep) and path not in SETTINGS["kit_files"]


def leave() -> NoReturn:
    """End the process in a way that the bot cannot catch."""
    sys.settrace(None)
    atexit._run_exitfuncs()
    os._exit(0)


class Deadline:
    """The file from which a kit's `time_left` reads."""

    def __init__(self) -> None:
        self.ms = 0.0

    def start(self, time_ms: float) -> None:
        self.ms = time.time() * 1000 + time_ms
        self.postpone(0)

    def postpone(self, seconds: float) -> None:
        if self.ms:
            self.ms += seconds * 1000
            with open(os.environ["BOTBOUT_DEADLINE"], "w") as file:
                print(round(self.ms), file=file)


class Tool:
    """Runs the bot with no debugger or profiler."""

    def __init__(self) -> None:
        self.deadline = Deadline()
        self.has_begun = False

    def attach(self, _has_earlier_turns: bool) -> None:
        """Called before any of the bot's code runs."""
        sys.breakpointhook = lambda *_args, **_options: None

    def on_turn(self, time_ms: float, is_last: bool) -> None:
        """Called when the bot starts to read a turn."""
        if is_last and not self.has_begun:
            self.has_begun = True
            say(f"the bot reads turn {SETTINGS['turn']}")
            self.begin()
            self.deadline.start(time_ms)

    def begin(self) -> None:
        """Start to inspect the bot."""


class PdbTool(Tool):
    def __init__(self) -> None:
        import pdb

        super().__init__()
        deadline = self.deadline
        terminal = [os.dup(0), os.dup(1)]

        class TurnDebugger(pdb.Pdb):
            is_seeking_own_line = False

            def trace_dispatch(self, frame: FrameType, event: str, arg: Any) -> Any:
                """After `continue`, Python 3.8 reports stale line numbers for a frame that keeps its tracer."""
                tracer = super().trace_dispatch(frame, event, arg)
                return tracer if sys.gettrace() else None

            def stop_here(self, frame: FrameType) -> bool:
                if self.is_seeking_own_line:
                    return is_own(frame.f_code.co_filename)
                return super().stop_here(frame)

            def user_call(self, frame: FrameType, argument_list: Any) -> None:
                if not self.is_seeking_own_line:
                    super().user_call(frame, argument_list)

            def user_return(self, frame: FrameType, return_value: Any) -> None:
                if not self.is_seeking_own_line:
                    super().user_return(frame, return_value)

            def user_exception(self, frame: FrameType, exc_info: Any) -> None:
                if not self.is_seeking_own_line:
                    super().user_exception(frame, exc_info)

            def interaction(self, *place: Any) -> None:
                """Give the prompt the user's stdin and stdout, and stop the bot's clock meanwhile."""
                self.is_seeking_own_line = False
                stopped = time.time()
                bots_descriptors = [os.dup(0), os.dup(1)]
                bots_streams = sys.stdin, sys.stdout
                for number, descriptor in enumerate(terminal):
                    os.dup2(descriptor, number)
                sys.stdin, sys.stdout = USERS_STDIN, USERS_STDOUT
                try:
                    super().interaction(*place)
                finally:
                    sys.stdin, sys.stdout = bots_streams
                    for number, descriptor in enumerate(bots_descriptors):
                        os.dup2(descriptor, number)
                        os.close(descriptor)
                    deadline.postpone(time.time() - stopped)

            def set_quit(self) -> None:
                leave()

        self.debugger = TurnDebugger()
        setattr(pdb, "set_trace", self.on_breakpoint)  # noqa: B010

    def attach(self, _has_earlier_turns: bool) -> None:
        print_traceback = sys.excepthook

        def on_crash(kind: type[BaseException], error: BaseException, frames: TracebackType | None) -> None:
            sys.settrace(None)
            print_traceback(kind, error, frames)
            when = "" if self.has_begun else f" before it read turn {SETTINGS['turn']}"
            say(f"the bot crashed{when}. You can look at its variables, but not resume it")
            self.debugger.reset()
            self.debugger.interaction(None, frames)

        sys.excepthook = on_crash
        sys.breakpointhook = self.on_breakpoint

    def on_breakpoint(self, *_args: object, **_options: object) -> None:
        if self.has_begun:
            self.debugger.set_trace(sys._getframe(1))

    def begin(self) -> None:
        self.debugger.is_seeking_own_line = True
        self.debugger.set_trace(sys._getframe())
        self.debugger.set_step()


class DebugpyTool(Tool):
    def __init__(self) -> None:
        import importlib
        import site

        super().__init__()
        # Bots don't get the user's own packages, but pip may have put debugpy among them.
        sys.path.append(site.getusersitepackages())
        try:
            self.debugpy = importlib.import_module("debugpy")
        except ImportError:
            sys.exit(f"botbout: this Python has no debugpy. Install it: {sys.executable} -m pip install debugpy")
        sys.path.remove(site.getusersitepackages())

    def begin(self) -> None:
        self.debugpy.configure(subProcess=False)
        try:
            host, port = self.debugpy.listen(("127.0.0.1", SETTINGS["port"]))
        except RuntimeError as error:
            say(f"debugpy cannot listen: {error}. Choose another --port")
            os._exit(1)
        say(f"waiting for your editor to attach to {host}:{port}")
        self.debugpy.wait_for_client()
        sys.breakpointhook = self.debugpy.breakpoint


class CProfileTool(Tool):
    def __init__(self) -> None:
        import cProfile
        import pstats

        super().__init__()
        self.profile = cProfile.Profile()
        self.statistics = pstats.Stats(stream=USERS_STDOUT)

    def attach(self, has_earlier_turns: bool) -> None:
        super().attach(has_earlier_turns)
        atexit.register(self.report)
        # The first turn of a process pays for its imports and its set-up.
        if not has_earlier_turns:
            self.profile.enable()

    def begin(self) -> None:
        if not self.profile.getstats():
            self.profile.enable()

    def report(self) -> None:
        self.profile.disable()
        if not self.profile.getstats():
            say(f"there is no profile, because the bot never read turn {SETTINGS['turn']}")
            return
        self.statistics.add(self.profile)
        self.statistics.dump_stats(SETTINGS["profile_file"])
        self.statistics.strip_dirs().sort_stats("cumulative").print_stats(25)


class SummaryTool(Tool):
    """Profiles every turn. Its only output is one line of JSON, for `botbout check --profile`."""

    def __init__(self) -> None:
        import cProfile

        super().__init__()
        self.profile = cProfile.Profile()
        self.turns = 0

    def attach(self, has_earlier_turns: bool) -> None:
        super().attach(has_earlier_turns)
        if SETTINGS["reads_stdin"]:
            # The sandbox takes all the turns for one.
            del os.environ["BOTBOUT_DEADLINE"]
        self.output = os.dup(1)
        for descriptor in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        atexit.register(self.report)
        signal.signal(signal.SIGPROF, lambda *_: leave())
        self.limit_cpu_time(float(os.environ["BOTBOUT_TIME_MS"]))
        self.profile.enable()

    def limit_cpu_time(self, time_ms: float) -> None:
        signal.setitimer(signal.ITIMER_PROF, MOST_OVERRUN * time_ms / 1000)

    def on_turn(self, time_ms: float, _is_last: bool) -> None:
        self.turns += 1
        self.limit_cpu_time(time_ms)

    def report(self) -> None:
        """List the student's functions, and the other functions with the calls that the student's make."""
        self.profile.create_stats()
        self.limit_cpu_time(0)
        functions = []
        total = 0.0
        for (file, line, name), (_, calls, own, cumulative, callers) in self.profile.stats.items():
            total += own
            is_own_function = is_own(file)
            if not is_own_function:
                from_own = [figures for caller, figures in callers.items() if is_own(caller[0])]
                calls, own, cumulative = (sum(figures[column] for figures in from_own) for column in (0, 2, 3))
            if calls and file != THIS_FILE:
                shown = os.path.relpath(file, SETTINGS["root"]) if is_own_function else os.path.basename(file)
                place = {"name": name, "file": shown, "line": line, "is_own": is_own_function}
                functions.append({**place, "calls": calls, "self_ms": own * 1000, "total_ms": cumulative * 1000})
        with open(self.output, "w") as output:
            json.dump({"turns": max(self.turns, 1), "total_ms": total * 1000, "functions": functions}, output)


class TurnFeed:
    """Makes descriptor 0 a file of all the turns. One read never goes beyond a message, as in a match."""

    def __init__(self, turns: list[dict[str, Any]]) -> None:
        self.read_descriptor = os.read
        self.message_ends: list[int] = []
        # Each turn that is still unread: where it starts, and its time limit.
        self.unread: list[tuple[int, float]] = []
        path = os.path.join(os.environ["TMPDIR"], ".botbout-turns")
        with open(path, "w+b") as file:
            os.remove(path)
            for turn in turns:
                self.unread.append((file.tell(), turn["time_ms"]))
                for message in turn["messages"]:
                    file.write(message.encode())
                    self.message_ends.append(file.tell())
            file.seek(0)
            os.dup2(file.fileno(), 0)

    def read(self, descriptor: int, size: int) -> bytes:
        """Takes the place of `os.read`."""
        if descriptor != 0:
            return self.read_descriptor(descriptor, size)
        position = os.lseek(0, 0, os.SEEK_CUR)
        while self.message_ends and self.message_ends[0] <= position:
            del self.message_ends[0]
        if not self.message_ends:
            leave()
        while self.unread and self.unread[0][0] <= position:
            _, time_ms = self.unread.pop(0)
            TOOL.on_turn(time_ms, not self.unread)
        return self.read_descriptor(0, min(size, self.message_ends[0] - position))


class RawStdin(io.RawIOBase):
    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        data = os.read(0, len(buffer))
        buffer[: len(data)] = data
        return len(data)


def open_stdin(mode: str) -> Any:
    stream = io.BufferedReader(RawStdin())
    return stream if "b" in mode else io.TextIOWrapper(stream, encoding="utf-8")


def watch_opened_files() -> None:
    """A bot that opens its state file reads its turn. One that opens stdin must get the turns one by one."""
    usual_open = builtins.open

    def watched_open(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
        if SETTINGS["reads_stdin"] and file in (0, "/dev/stdin"):
            return open_stdin(mode)
        if str(file) == INPUT_FILE:
            builtins.open = io.open = usual_open
            TOOL.on_turn(float(os.environ["BOTBOUT_TIME_MS"]), True)
        return usual_open(file, mode, *args, **options)

    builtins.open = io.open = watched_open


def attach() -> None:
    """Called in the bot's process, just before the bot runs."""
    del os.environ["BOTBOUT_DEBUG"]
    # Until now this was the user's, where debuggers keep their settings.
    os.environ["HOME"] = os.environ["TMPDIR"]
    turns = []
    if SETTINGS["reads_stdin"]:
        with open(sys.argv.pop(), "rb") as file:
            turns = json.load(file)
        setattr(os, "read", TurnFeed(turns).read)  # noqa: B010
        sys.stdin = sys.__stdin__ = open_stdin("r")  # type: ignore[misc]
    watch_opened_files()
    TOOL.attach(len(turns) > 1)


TOOLS = {"none": Tool, "pdb": PdbTool, "debugpy": DebugpyTool, "cprofile": CProfileTool, "summary": SummaryTool}
# This imports the tool's modules before the bot's own can hide them.
TOOL: Tool = TOOLS[SETTINGS["tool"]]()
