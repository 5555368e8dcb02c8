// Package agent is the kit for writing agon agents in Go. It needs only the
// standard library.
//
// For a repeated game, write an [Agent] or a [Machine], and call [RunAgent]
// from main. For gather, write a [Player], and call [RunPlayer].
// An agent is shown a [Match] and a player a [View], each with a [RandomStream].
//
// When agon starts the program, what it prints goes to standard error, and its
// standard input is empty.
package agent
