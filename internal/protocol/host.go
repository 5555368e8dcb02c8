// Package protocol plays agents that are other processes, and contains their faults.
//
// A [Host] serves one run, and holds a [Program] for each outside entrant. A
// thread opens a [Batch], which keeps processes alive over its games, and gets a
// [Seat] for each place in each game. A [System] starts the processes, so that this
// package needs no operating system. docs/students/protocol.md has the messages.
package protocol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/input"
)

// The families, as the protocol names them.
const (
	Repeated = "repeated"
	Gather   = "gather"
)

// A Host runs the programs of one run. Set its fields, and then call Build.
type Host struct {
	Options
	// System is nil where no local program can be started.
	System System
	// Note receives remarks for the user.
	Note func(string)
	// Echo, if not nil, receives each line that a program prints, as it comes.
	Echo func(string)
	// Lenient makes a folder that holds no valid agent its entrant's fault, and not bad input.
	Lenient bool
	// Stdio reaches the parent process.
	Stdio io.ReadWriter
	// Laptops is nil outside a live round.
	Laptops Laptops

	// slots counts the processes that the budget allows.
	slots  int64
	budget *semaphore.Weighted
	parent *process
}

// isSingleGame reports whether the run is one game, whose author sees what the programs print and write.
func (h *Host) isSingleGame() bool { return h.Echo != nil }

// Build builds the programs, for games of up to this many processes. A program
// that does not compile gets a Failure; an error means that none can play.
func (h *Host) Build(ctx context.Context, programs []*Program, processes, threads int) error {
	if i := slices.IndexFunc(programs, (*Program).isLive); i >= 0 && h.Laptops == nil {
		return input.Errorf("%s is on a student's laptop, and plays only in a live round of agon class serve; here, name the agent's file or folder",
			input.Quote(LivePrefix+programs[i].entrant))
	}
	programs = slices.DeleteFunc(slices.Clone(programs), (*Program).isLive)
	if len(programs) == 0 {
		return nil
	}
	if h.System == nil {
		return errNoSystem(programs[0].Name)
	}
	if err := h.SetBudget(processes); err != nil {
		return err
	}
	builder, err := h.System.NewBuilder(ctx, h.Options, h.Note)
	if err != nil {
		return err
	}
	errs, parents := make([]error, len(programs)), 0
	var builds errgroup.Group
	builds.SetLimit(max(1, min(threads, int(h.slots/2))))
	for i, p := range programs {
		if p.source == nil {
			parents++
			if parents > 1 || h.Stdio == nil || h.Sandbox {
				errs[i] = input.Errorf("%s%s cannot play: only one agent can have standard input and output, and it cannot be sandboxed", stdioPrefix, p.Name)
			}
			continue
		}
		builds.Go(func() error {
			errs[i] = h.buildOne(ctx, builder, p)
			return nil
		})
	}
	builds.Wait()
	return cmp.Or(ctx.Err(), cmp.Or(errs...))
}

// buildOne gives a program its executable or its Failure, or else returns an error.
func (h *Host) buildOne(ctx context.Context, build Builder, p *Program) error {
	defer time.AfterFunc(3*time.Second, func() { h.Note("Compiling " + p.Name + "...") }).Stop()
	err := p.folderErr
	if err == nil {
		p.executable, err = build(ctx, p.source)
	}
	if h.Lenient && input.IsBad(err) && !p.source.IsCommand() {
		err = &fault.Error{Kind: fault.DidNotStart, Detail: err.Error()}
	}
	if errors.As(err, &p.Failure) {
		return nil
	}
	return err
}

// SetBudget works out how many processes may run at once. It refuses
// a game that could never have all its seats at once. Build calls it.
func (h *Host) SetBudget(processes int) error {
	each, budget := cmp.Or(h.Memory, DefaultMemory), h.Budget
	if budget == unset {
		budget = DefaultBudget()
	}
	h.slots = cmp.Or(budget, math.MaxInt32*each) / each
	if int64(processes) > h.slots {
		ways := fmt.Sprintf("allow it with --memory-budget %s, or lower --agent-memory", ShowSize(int64(processes)*each))
		if processes > 2 && !h.Share {
			ways += ", or let trusted teammates use one process with --share-process"
		}
		return input.Errorf("a game needs %d processes of %s each, which is past the memory budget of %s; %s", processes, ShowSize(each), ShowSize(budget), ways)
	}
	if h.System != nil {
		// Jobs that each held a part of the descriptors that they need would wait for each other in vain.
		h.slots = min(h.slots, max(h.System.MaxProcesses(), int64(processes), 1))
	}
	h.budget = semaphore.NewWeighted(h.slots)
	return nil
}

// Try starts a local program once, so that one that cannot start costs one wait and not one
// for each game. It sets the program's Family or its Failure. It does nothing with any other, or with nil.
func (h *Host) Try(ctx context.Context, p *Program, family string) error {
	if p == nil || p.source == nil {
		return nil
	}
	b, err := h.Open(ctx, family, 1)
	if err != nil {
		return err
	}
	defer b.Close()
	seats, err := b.Seat([]*Program{p})
	if err != nil {
		return err
	}
	if errors.As(seats[0].Err(), &p.Failure) {
		return nil
	}
	p.Family = seats[0].process.family
	return seats[0].Err()
}

// Processes returns how many processes a game with these programs in its seats needs. A built-in's seat is nil.
func (o *Options) Processes(seats []*Program) int {
	n, seen := 0, map[*Program]bool{}
	for _, p := range seats {
		if p != nil && p.source != nil && !(o.Share && seen[p]) {
			n++
			seen[p] = true
		}
	}
	return n
}
