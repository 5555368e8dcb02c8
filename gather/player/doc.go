// Package player holds the built-in players of gather, one to a file.
//
// [Waiter] and [Random] are baselines. [Handshake], [Sweeper] and [Hunter] search
// on their own. [Collector], [Cross] and [Diagonal] follow a plan that the whole
// team shares, and [Champion] works out its plan for each board.
//
// They decide with whole numbers only, so a seed gives the same game on any CPU.
package player
