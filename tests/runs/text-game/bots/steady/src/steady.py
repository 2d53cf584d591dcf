import sys

for line in sys.stdin:
    print("ready" if line == "hello\n" else 7, flush=True)
