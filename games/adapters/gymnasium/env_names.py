"""Reads the name of an environment, such as `FrozenLake-v1(is_slippery=False)`, and describes it for the manifest."""

from __future__ import annotations

import ast
import contextlib
import json
import re
import sys
from importlib import metadata
from typing import Any, Callable

# The packages whose names differ from those of their modules.
PIP_NAMES = {"pygame": "pygame-ce", "Box2D": "box2d", "PIL": "pillow", "pyspiel": "open_spiel"}
WORDS = {"true": True, "false": False}


def split_name(text: str) -> tuple[str, dict[str, Any]]:
    """The environment's id, and the keyword arguments after it."""
    name, parenthesis, rest = text.partition("(")
    if not parenthesis:
        return name.strip(), {}
    try:
        call = ast.parse(f"make({rest}", mode="eval").body
        if isinstance(call, ast.Call) and not call.args:
            return name.strip(), {str(keyword.arg): literal(keyword.value) for keyword in call.keywords}
    except (SyntaxError, ValueError):
        pass
    raise ValueError(f"write its parameters like {name}(size=3, mode='hard')")


def literal(node: ast.expr) -> Any:
    return WORDS.get(node.id, node.id) if isinstance(node, ast.Name) else ast.literal_eval(node)


def manifest_keys(text: str, env: Any, framework: str) -> dict[str, Any]:
    """The keys that name the environment, and require the package that defines it."""
    name = re.split("[/:]", split_name(text)[0])[-1]
    keys: dict[str, Any] = {"name": re.sub("[^A-Za-z0-9_-]", "-", name), "options": {"environment": text}}
    module = type(env.unwrapped).__module__.partition(".")[0]
    if module != framework.partition(">")[0]:
        keys["requires"] = [framework, *sorted(set(metadata.packages_distributions().get(module, [])))]
    return keys


def refusal(text: str, error: BaseException, prefix: str) -> dict[str, str]:
    cause = f"cannot create {text}: {str(error).strip()[:300]}"
    origin: BaseException | None = error
    while origin:
        if isinstance(origin, ModuleNotFoundError) and origin.name:
            module = origin.name.partition(".")[0]
            remedy = f"run `{sys.executable} -m pip install {PIP_NAMES.get(module, module)}`"
            return {"error": f"{text} needs the Python module {module}", "remedy": remedy}
        origin = origin.__cause__ or origin.__context__
    return {"error": cause, "remedy": f"check its id and parameters; `botbout games {prefix}` lists the ids"}


def print_description(prefix: str, describe: Callable[[str], object], list_all: Callable[[], object]) -> None:
    """The main function of describe.py."""
    text = sys.argv[1].strip()
    with contextlib.redirect_stdout(sys.stderr):
        try:
            description = list_all() if text == "--list" else describe(text)
        except Exception as error:  # An environment's constructor can raise anything.
            description = refusal(text, error, prefix)
    print(json.dumps(description))
