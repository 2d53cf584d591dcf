"""Prints a Kaggle game's own README and specification, for a pack."""

from __future__ import annotations

import json
import sys

from describe import game_files


def main() -> None:
    name = sys.argv[1].strip()
    file = game_files()[name]
    specification = json.loads(file.read_text(encoding="utf-8"))
    parts = [f"{specification.get('title', name)}, from the files of kaggle-environments"]
    if "description" in specification:
        parts.append(specification["description"])

    readme = file.with_name("README.md")
    if readme.exists():
        parts.append(readme.read_text(encoding="utf-8"))
    for section in ("observation", "action", "reward", "configuration"):
        if section in specification:
            parts.append(f"The {section}:\n\n{json.dumps(specification[section], indent=2)}")
    parts.append(f"The complete rules are in the installed library, in kaggle_environments/envs/{name}/{name}.py.")
    print(json.dumps({"rules": "\n\n".join(parts)}))


if __name__ == "__main__":
    main()
