#!/bin/sh
while read -r word turn; do
    case "$word $turn" in hello*) echo ready ;; *[23]) echo pass ;; *) echo 4 ;; esac
done
