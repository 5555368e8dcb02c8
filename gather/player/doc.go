// Package player holds the built-in players of gather, one to a file.
//
// They decide with whole numbers only, so a seed gives the same game on any CPU.
package player
