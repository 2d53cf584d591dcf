#!/bin/bash
# Prints the file that its argument names.
cat "$1"
