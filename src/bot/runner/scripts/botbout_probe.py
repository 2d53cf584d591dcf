"""Prints the version of each of the named Python packages that is installed, as a JSON object."""

import contextlib
import json
import sys
from importlib import metadata

versions: "dict[str, str]" = {}
for name in sys.argv[1:]:
    with contextlib.suppress(metadata.PackageNotFoundError):
        versions[name] = metadata.version(name)
print(json.dumps(versions))
