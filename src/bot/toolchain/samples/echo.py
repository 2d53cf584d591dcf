"""Prints the file that its argument names."""

import sys

with open(sys.argv[1]) as state:
    print(state.read())
