"""Prints an environment's own documentation and the packages that it imports, for a pack."""

from __future__ import annotations

import contextlib
import inspect
import json
import sys
from importlib import metadata
from typing import Any

from environments import make_environment


def documentation(env: Any) -> str:
    """Gymnasium documents an environment in its class, and PettingZoo in the module of its class."""
    kind = type(env.unwrapped)
    texts = [kind.__doc__ or "", sys.modules[kind.__module__].__doc__ or ""]
    return inspect.cleandoc(max(texts, key=len)) or "It has no documentation. Ask your organiser for the rules."


def versions_of(modules: set[str]) -> dict[str, str]:
    """The version of each installed package that provides one of these modules."""
    providers = metadata.packages_distributions()
    packages = {package for module in modules for package in providers.get(module, [])}
    return {package: metadata.version(package) for package in packages}


def main() -> None:
    name = sys.argv[1].strip()
    imported_before = set(sys.modules)
    with contextlib.redirect_stdout(sys.stderr):
        env = make_environment(name, "none")
        env.reset(seed=0)
    rules = f"{name}, from the documentation in {type(env.unwrapped).__module__}\n\n{documentation(env)}"
    # Installing a framework does not install what its environments import, such as pygame.
    print(json.dumps({"rules": rules, "packages": versions_of(set(sys.modules) - imported_before)}))


if __name__ == "__main__":
    main()
