#!/bin/sh
# gdb starts the bot through this script. The turns come through a pipe that is named after the bot's process, so that
# Botbout can stop that process at the right moment.
export HOME="$TMPDIR"
if [ -n "$BOTBOUT_PIPES" ]; then
    mkfifo "$BOTBOUT_PIPES/$$"
    exec <"$BOTBOUT_PIPES/$$"
fi
exec "$@"
