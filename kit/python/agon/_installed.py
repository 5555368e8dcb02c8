"""Where agon was when it made this project. The environment variable AGON overrides it."""

AGON = ""
