// Package agon is a game-theory laboratory and tournament platform.
//
// The games are in packages of their own: repeated (with game, equilibrium and
// repeated/machine), spatial and gather. Package catalog gives names to their
// strategies, random supplies seeds, and fault tells one kind of error from another.
//
// This package runs the command line on a catalogue. With [Main], a program
// that has strategies of its own has every command:
//
//	func main() {
//		c := catalog.Builtin()
//		c.Agents.Add("mine", "My strategy", myStrategy)
//		agon.Main(c)
//	}
//
// [Run] runs one command from Go code. That is how to play a tournament: ask
// for --format json, and decode what it writes.
package agon

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/cli"
)

// Run runs one command line, without the program's name. It returns the exit
// code: 0 done, 1 failed, 2 bad input, or 130 if ctx ended it. Only an agent
// named stdio:NAME makes it read standard input.
func Run(ctx context.Context, c *catalog.Catalog, args []string, stdout, stderr io.Writer) int {
	return cli.Run(ctx, c, args, os.Stdin, stdout, stderr)
}

// Main runs the process's own command line, and exits. Ctrl-C stops the command
// in good order, and a second one ends the process at once.
func Main(c *catalog.Catalog) {
	stops := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		stops = append(stops, syscall.SIGHUP)
	}
	// A closed pipe is then an error, and no longer the end of a run whose files are unfinished.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), stops...)
	context.AfterFunc(ctx, stop)
	os.Exit(Run(ctx, c, os.Args[1:], os.Stdout, os.Stderr))
}
