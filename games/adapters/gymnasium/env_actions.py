"""Names an environment's actions for captions. The frameworks have no common way to ask for these names."""

from __future__ import annotations

import enum
import functools
import importlib
import re
import sys
from typing import Any, Callable

import gymnasium

# A line such as `- 0: Move left`, `* 0 - move forward` or `| 0 | Fold |`.
NUMBERED_LINE = re.compile(r"\s*[-*|]\s*(\d+)\s*[-:|]\s*([^|]*[^|\s])")
# A list such as `[no_action, move_left]`, after the words "action space".
INLINE_LIST = re.compile(r"action space: `\[([\w ,]+)\]`", re.IGNORECASE)
ACTION_SECTION = re.compile(r"^\s*#+ Action.*?(?=^\s*#+ |\Z)", re.MULTILINE | re.DOTALL)


def chess_move(env: Any, action: int) -> str:
    moves = importlib.import_module("pettingzoo.classic.chess.chess_utils")
    player = env.possible_agents.index(env.agent_selection)
    return str(env.board.san(moves.action_to_move(env.board, action, player)))


def go_move(_env: Any, action: int) -> str:
    coordinates = importlib.import_module("pettingzoo.classic.go.coords")
    return str(coordinates.to_gtp(coordinates.from_flat(action)))


# By the module of the environment's class. These compute their moves, or describe them only in prose.
NAMERS: dict[str, Callable[[Any, int], str]] = {
    "pettingzoo.classic.chess.chess": chess_move,
    "pettingzoo.classic.go.go": go_move,
    "pettingzoo.classic.connect_four.connect_four": lambda _env, action: f"column {action}",
    "pettingzoo.classic.tictactoe.tictactoe": lambda _env, action: f"cell {action}",
    "pettingzoo.classic.rps.rps": lambda env, action: str(env._moves[action]).capitalize(),
    "pettingzoo.butterfly.cooperative_pong.cooperative_pong": lambda _env, action: ("stay", "up", "down")[action],
    "pettingzoo.butterfly.pistonball.pistonball": lambda _env, action: ("down", "stay", "up")[action],
}


@functools.lru_cache(maxsize=None)
def documented_lists(kind: type) -> list[list[str]]:
    """The lists of actions in an environment's documentation, which is in its class or in its module."""
    text = f"{kind.__doc__}\n{sys.modules[kind.__module__].__doc__}"
    lists = [re.split(", *", names) for names in INLINE_LIST.findall(text)]
    for section in ACTION_SECTION.findall(text):
        names: list[str] = []
        for match in filter(None, map(NUMBERED_LINE.match, section.splitlines())):
            if match[1] == "0":
                names = []
                lists.append(names)
            if int(match[1]) == len(names):
                names.append(match[2])
    return lists


def listed_names(env: Any, count: int) -> list[str]:
    """A name for each of `count` actions, or none. A list of another length is for other parameters."""
    actions = getattr(env, "actions", None)
    if hasattr(env, "get_action_meanings"):
        lists = [list(env.get_action_meanings())]
    elif isinstance(actions, enum.EnumMeta):
        names = {member.value: name for name, member in dict[str, Any](actions.__members__).items()}
        lists = [[names[number] for number in range(count) if number in names]]
    else:
        lists = documented_lists(type(env))  # type: ignore[arg-type]
    fitting = {tuple(names) for names in lists if len(names) == count}
    return list(fitting.pop()) if len(fitting) == 1 else []


def action_name(env: Any, space: Any, action: Any) -> str | None:
    """The name of an action that an unwrapped `env` is about to play, if it has one."""
    if not isinstance(space, gymnasium.spaces.Discrete) or space.start != 0:
        return None
    namer = NAMERS.get(type(env).__module__)
    if namer:
        return namer(env, int(action))
    names = listed_names(env, int(space.n))
    return str(names[int(action)]) if names else None
