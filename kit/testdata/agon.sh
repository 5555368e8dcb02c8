#!/bin/sh
# Stands in for agon in a practice game.
printf '<%s>' "$@" >&2
printf %s "$TALK"
read -r _
read -r _
exit 7
