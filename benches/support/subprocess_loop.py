"""subprocess_loop.py BOT STATE...: launches the bot on each state, as a referee written in Python would."""

import json
import subprocess
import sys

for state in sys.argv[2:]:
    done = subprocess.run([sys.executable, sys.argv[1], state], capture_output=True, timeout=3, check=True)
    json.loads(done.stdout)
