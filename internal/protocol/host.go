// Package protocol plays agents that are other processes, and contains their faults.
//
// A [Host] serves one run, and holds a [Program] for each outside entrant. A
// job opens a [Batch], which keeps processes alive over its games, and gets a
// [Seat] for each place in each game. docs/students/protocol.md has the messages.
package protocol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/proc/toolchain"
	"github.com/agon/agon/internal/setting"
)

// The families, as the protocol names them.
const (
	Repeated = "repeated"
	Gather   = "gather"
)

const stdioPrefix = "stdio:"

// Claims reports whether an argument has the form of an outside agent.
func Claims(spec string) bool { return IsParent(spec) || IsLive(spec) || toolchain.Claims(spec) }

// IsParent reports whether an argument names the process that started agon,
// which then has agon's standard input and output to itself.
func IsParent(spec string) bool { return strings.HasPrefix(spec, stdioPrefix) }

// A Program is an outside entrant.
type Program struct {
	toolchain.Manifest
	// Family is what it said that it plays, or "".
	Family string
	// Failure is why it cannot play at all, or nil.
	Failure *fault.Error

	source  *toolchain.Source // nil for the parent, and for a laptop
	entrant string            // whose laptop it is on, or ""
	command sandbox.Command
	// disorder is what is wrong with its folder.
	disorder error
	// warnOfEnd tells once of a failure after an end that was not confirmed.
	warnOfEnd sync.Once
	// stopsItself says that a process of it has been told to stop when agon was not.
	stopsItself atomic.Bool
	// lastCrash holds the words of the latest crash that proved to be its own, as a string.
	lastCrash atomic.Value
}

func (p *Program) isLive() bool { return p.entrant != "" }

// Locate finds the program that an argument names. It runs nothing.
func Locate(spec string) (*Program, error) {
	if name, ok := strings.CutPrefix(spec, stdioPrefix); ok {
		return &Program{Manifest: toolchain.Manifest{Name: name}}, input.CheckName(name)
	}
	if name, ok := strings.CutPrefix(spec, LivePrefix); ok {
		return &Program{Manifest: toolchain.Manifest{Name: name}, entrant: name}, input.CheckName(name)
	}
	source, err := toolchain.Locate(spec)
	if source == nil {
		return nil, err
	}
	return &Program{Manifest: source.Manifest, source: source, disorder: err}, nil
}

// A Host runs the programs of one run. Set its fields, and then call Enter.
type Host struct {
	Options
	// Note hears remarks for the user.
	Note func(string)
	// Echo, if not nil, hears each line that a program prints, as it comes.
	Echo func(string)
	// Lenient makes a folder that is not in order its entrant's fault, and not bad input.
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

// Enter builds the programs, for games of up to this many processes. A program
// that does not compile gets a Failure; an error means that none can play.
func (h *Host) Enter(ctx context.Context, programs []*Program, processes, threads int) error {
	if i := slices.IndexFunc(programs, (*Program).isLive); i >= 0 && h.Laptops == nil {
		return errNoClass(programs[i])
	}
	if programs = slices.DeleteFunc(slices.Clone(programs), (*Program).isLive); len(programs) == 0 {
		return nil
	}
	if err := h.Plan(processes); err != nil {
		return err
	}
	builder := &toolchain.Builder{Memory: h.Memory}
	if h.Sandbox {
		support := sandbox.Probe(ctx)
		if support.Level == sandbox.None {
			return setting.Errorf("sandbox", "no sandbox works on this machine. %s", support.Advice)
		}
		builder.Level = support.Level
		h.Note(fmt.Sprintf("Sandbox: %v. %s", support.Level, support.Gaps))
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
			defer time.AfterFunc(3*time.Second, func() { h.Note("Compiling " + p.Name + "...") }).Stop()
			err := p.disorder
			if err == nil {
				p.command, err = builder.Build(ctx, p.source)
			}
			if h.Lenient && input.IsBad(err) && !p.source.IsCommand() {
				err = &fault.Error{Kind: fault.DidNotStart, Detail: err.Error()}
			}
			if !errors.As(err, &p.Failure) {
				errs[i] = err
			}
			return nil
		})
	}
	builds.Wait()
	return cmp.Or(ctx.Err(), cmp.Or(errs...))
}

// Plan refuses a game that could never have all its seats at once. Enter calls it.
func (h *Host) Plan(processes int) error {
	each, budget := cmp.Or(h.Memory, toolchain.DefaultMemory), h.Budget
	if budget == unset {
		budget = DefaultBudget()
	}
	h.slots = cmp.Or(budget, math.MaxInt32*each) / each
	if need := int64(processes) * each; int64(processes) > h.slots {
		ways := fmt.Sprintf("allow it with --memory-budget %s, or lower --agent-memory", ShowSize(need))
		if processes > 2 && !h.Share {
			ways += ", or let trusted teammates use one process with --share-process"
		}
		return input.Errorf("a game needs %d processes of %s each, which is past the memory budget of %s; %s", processes, ShowSize(each), ShowSize(budget), ways)
	}
	// Jobs that each held a part of the descriptors that they need would wait for each other in vain.
	h.slots = min(h.slots, max(sandbox.MostPrograms(), int64(processes), 1))
	h.budget = semaphore.NewWeighted(h.slots)
	return nil
}

// Try starts each program once, so that one that cannot start costs one wait and
// not one for each game. It learns their families.
func (h *Host) Try(ctx context.Context, programs []*Program, family string, threads int) error {
	tries, ctx := errgroup.WithContext(ctx)
	tries.SetLimit(threads)
	for _, p := range programs {
		if p.source == nil {
			continue
		}
		tries.Go(func() error {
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
		})
	}
	return tries.Wait()
}

// Processes returns how many a game with these programs in its seats needs. A built-in's seat is nil.
func (o *Options) Processes(seats []*Program) int {
	n, seen := 0, map[*Program]bool{}
	for _, p := range seats {
		if p != nil && p.source != nil && !(o.Share && seen[p]) {
			n, seen[p] = n+1, true
		}
	}
	return n
}
