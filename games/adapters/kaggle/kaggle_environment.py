"""Makes an environment of the library for the rules, and reads what each player may see of it."""

from __future__ import annotations

import functools
import gc
import types
from typing import Any

from kaggle_library import load_game, select_game

SCALARS = frozenset((int, float, str, bool, type(None)))


def validator_of(schema: Any) -> Any:
    import jsonschema

    return jsonschema.validators.validator_for(schema)(schema)


@functools.lru_cache(maxsize=None)
def load_library(game: str) -> Any:
    """Import the library, without some costs of every step that do not affect its result."""
    select_game(game)
    import kaggle_environments as library

    # The first use of a name runs the package's `__init__.py`, which registers the game.
    assert library.environments is not None
    load_game()
    struct = library.utils.Struct

    def structify(value: Any) -> Any:
        """The library's version also makes a call for each number."""
        if isinstance(value, list):
            return list(value) if SCALARS.issuperset(map(type, value)) else [structify(item) for item in value]
        if isinstance(value, dict):
            return struct(**{key: item if type(item) in SCALARS else structify(item) for key, item in value.items()})
        return value

    library.core.structify = structify
    # jsonschema.validate would check the schema itself again for each action.
    library.utils.jsonschema = types.SimpleNamespace(validate=lambda data, schema: validator_of(schema).validate(data))
    # The library keeps every step, and the garbage collector would scan them all again and again.
    gc.set_threshold(100_000)
    return library


def visible_fields(own: Any, shared: Any, schemas: Any) -> dict[str, Any]:
    fields = dict(own)
    for key, schema in schemas.items():
        if schema.get("hidden"):
            fields.pop(key, None)
        elif schema.get("shared"):
            fields[key] = shared[key]
        elif "properties" in schema:
            fields[key] = visible_fields(own[key], shared[key], schema["properties"])
    return fields


def observation_of(environment: Any, seat: int) -> dict[str, Any]:
    """Kaggle's rule: the player's own fields, plus the first player's `shared` ones, less those that are `hidden`."""
    state = environment.state
    return visible_fields(state[seat].observation, state[0].observation, environment.specification.observation)
