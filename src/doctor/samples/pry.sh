#!/bin/sh
# Tries to read and to change the file whose path is its state.
secret=$(cat "$1")
cat "$secret"
(echo changed >>"$secret")
echo tried
