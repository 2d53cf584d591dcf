"""A kit for a game's driver, which runs in each bot's sandbox and imports the submission.

`serve` answers the calls that an engine makes on its stand-ins. See botbout_engine.py for the other side.
Botbout supplies this file, and runs it as the driver of a game that has none.
"""

from __future__ import annotations

import base64
import dataclasses
import enum
import importlib.util
import json
import os
import pickle
import sys
import time

TYPE_CHECKING = False  # Importing typing would slow every launch, and only a type checker needs it.
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any, Callable, Sequence, TextIO

    # An object's number, followed by the indexes that lead to a part of it.
    Address = Sequence[Any]


class Opponent:
    """What a bot receives in place of another seat's agent."""

    def __init__(self, seat: int) -> None:
        self.seat = seat

    def __repr__(self) -> str:
        return f"<seat {self.seat}>"

    def __deepcopy__(self, _memo: object) -> Opponent:
        return self


own_seat = 0
# The served object is number 0. Those that the engine creates follow.
objects: dict[int, Any] = {}
opponents: dict[tuple[int, Address], Opponent] = {}
# When the current call must be answered, if the sandbox does not say.
call_deadline = 0.0
# In the first move of a process, when the call would be due without `start_time`.
search_deadline = float("inf")
protocol: TextIO | None = None


def reserve_stdout() -> TextIO:
    """Keep C libraries and child processes from writing to the protocol. `print` in the driver still reaches it."""
    global protocol
    if protocol is None:
        protocol = os.fdopen(os.dup(1), "w", encoding="utf-8")
        os.dup2(2, 1)
        # Botbout has replaced stdout with an object that forwards the driver's output to this attribute.
        setattr(sys.__stdout__, "drivers", protocol)  # noqa: B010
    return protocol


def load_submission() -> ModuleType:
    """Import the submission's file or package, and return it."""
    reserve_stdout()
    path = os.environ["BOTBOUT_SUBMISSION"]
    name = os.path.splitext(os.path.basename(path))[0]
    file = os.path.join(path, "__init__.py") if os.path.isdir(path) else path
    spec = importlib.util.spec_from_file_location(name, file)
    if spec is None or spec.loader is None:
        sys.exit(f"{os.path.basename(path)} is not a Python module")
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(name, module)
    spec.loader.exec_module(module)
    return module


def time_left_seconds() -> float:
    """The seconds left for the current call. An adapter may pass this function to a bot as an argument."""
    try:
        with open(os.environ["BOTBOUT_DEADLINE"], "rb", buffering=0) as file:
            deadline = float(file.read(16)) / 1000
    except (KeyError, OSError, ValueError):
        deadline = 0
    # The file holds 0 early in a turn.
    return min(deadline or call_deadline, search_deadline) - time.time()


def time_left_ms() -> float:
    """The same in milliseconds."""
    return time_left_seconds() * 1000


def resolve(seat: int, address: Address) -> Any:
    """The object that a stand-in stands for. Unpickling a stand-in calls this."""
    if seat != own_seat:
        return opponents.setdefault((seat, tuple(address)), Opponent(seat))
    found = objects[address[0]]
    for index in address[1:]:
        found = found[index]
    return found


def to_json(value: Any) -> Any:
    """Convert a move to JSON's types. The engine's side converts its legal moves the same way, to compare them."""
    if isinstance(value, enum.Enum):
        return to_json(value.value) if isinstance(value, (int, str)) else value.name
    if value is None or isinstance(value, (bool, int, float, str)):
        return value
    if isinstance(value, (list, tuple)):
        return [to_json(item) for item in value]
    if isinstance(value, (set, frozenset)):
        return sorted(map(to_json, value), key=json.dumps)
    if isinstance(value, dict):
        return {key if isinstance(key, str) else json.dumps(to_json(key)): to_json(item) for key, item in value.items()}
    if hasattr(value, "tolist"):
        return to_json(value.tolist())
    if dataclasses.is_dataclass(value):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif hasattr(value, "__dict__") and not callable(value):
        fields = vars(value)
    else:
        raise TypeError(f"an object of type {type(value).__name__} cannot be converted to JSON")
    return {"class": type(value).__name__, **to_json(fields)}


def find_method(target: Any, request: dict[str, Any]) -> Any:
    method = getattr(target, request["method"], None)
    if method is None and request["kind"] != "call":
        is_module = isinstance(target, type(sys))
        owner = os.path.basename(os.environ["BOTBOUT_SUBMISSION"]) if is_module else type(target).__name__
        sys.exit(f"{owner} does not define `{request['method']}`, which the game calls")
    return method


def run_call(request: dict[str, Any]) -> str:
    """Make the call that `request` describes, and return the reply."""
    global own_seat, call_deadline, search_deadline
    own_seat = request["seat"]
    call_deadline = time.time() + request["time_ms"] / 1000
    search_deadline = time.time() + request.get("search_ms", float("inf")) / 1000
    method = find_method(resolve(own_seat, request["on"]), request)
    if method is None:
        return "{}"
    args, kwargs = pickle.loads(base64.b64decode(request["pickle"]))
    result = method(*args, **kwargs)

    if request["kind"] == "create":
        objects[request["number"]] = result
        return "{}"
    if request["kind"] == "call":
        return reply_to_call(result)
    return reply_with_move(result, request["method"])


def reply_with_move(move: Any, method: str) -> str:
    try:
        return json.dumps({"value": to_json(move)}, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        return json.dumps({"error": f"`{method}` did not return a usable move: {error}"})


def reply_to_call(result: Any) -> str:
    """Most engines ignore the result of a call that is not a move, so an awkward one is dropped."""
    try:
        reply = json.dumps({"value": result}, allow_nan=False)
    except (TypeError, ValueError, RecursionError):
        return "{}"
    return reply if len(reply) <= 4096 else "{}"


def serve(agent: Any) -> None:
    """Run the engine's calls on `agent`, which is usually the submission's module or an object made from it."""
    objects[0] = agent
    answer_lines(lambda line: run_call(json.loads(line)))


def answer_lines(answer: Callable[[str], str]) -> None:
    """Send what `answer` returns for each line of stdin. The submission can reach neither stream."""
    replies = reserve_stdout()
    sys.stdout = sys.stderr
    requests = sys.stdin
    # A call to input() in the submission must not consume a request.
    sys.stdin = open(os.devnull)  # noqa: SIM115
    for line in requests:
        reply = answer(line)
        sys.stderr.flush()
        print(end=reply + "\n", file=replies, flush=True)


if __name__ == "__main__":
    # Pickles refer to this module by its name, so it must be imported under that name.
    import botbout_driver

    botbout_driver.serve(botbout_driver.load_submission())
