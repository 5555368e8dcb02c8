package agent

// installed is where agon was when it made this project. The environment
// variable AGON overrides it.
const installed = ""
