package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/random"
)

const defaultRetireAfter = 10

func retireAfterSetting(v *int) *setting.Setting {
	return setting.Int(v, "retire-after", 0, math.MaxInt32, "faults after which an entrant forfeits its remaining games; 0 for never").AsMinor()
}

// An incident is a fault, with what it takes to play that game again.
type incident struct {
	*fault.Error
	// Entrants are in the order of their seats, and Seed is the game's own.
	Entrants []string    `json:"entrants"`
	Seed     random.Seed `json:"seed"`
}

// A record is how one entrant has behaved.
type record struct {
	Faults   int64     `json:"faults"`
	Forfeits int64     `json:"forfeits"`
	Retired  bool      `json:"retired"`
	First    *incident `json:"first_fault,omitempty"`
}

// A discipline retires entrants that keep faulting, exactly as if the jobs ran
// one by one in the order of the schedule.
//
// A job starts from the counts settled so far, which may lack those of earlier
// jobs that are still running. If that proves to have mattered, it is run again.
type discipline struct {
	limit   int64
	records []record // only settle touches these
	// strikes counts each entrant's faults but for those at a game's end, which cost no later game. Jobs read it.
	strikes []atomic.Int64
}

func newDiscipline(entrants, retireAfter int) *discipline {
	return &discipline{cmp.Or(int64(retireAfter), math.MaxInt64), make([]record, entrants), make([]atomic.Int64, entrants)}
}

// A conduct is how the entrants behaved in one job.
type conduct struct {
	*discipline
	seen map[int]*sighting
}

type sighting struct {
	before int64
	// strikes counts its faults that lead to retirement.
	strikes int64
	record
}

func (c *conduct) of(entrant int) *sighting {
	s := c.seen[entrant]
	if s == nil {
		if c.seen == nil {
			c.seen = map[int]*sighting{}
		}
		s = &sighting{before: c.strikes[entrant].Load()}
		c.seen[entrant] = s
	}
	return s
}

func (c *conduct) retired(entrant int) bool {
	s := c.of(entrant)
	return s.before+s.strikes >= c.limit
}

// forfeits reports whether an entrant is retired, and if so counts one more forfeit.
func (c *conduct) forfeits(entrant int) bool {
	retired := c.retired(entrant)
	if retired {
		c.of(entrant).Forfeits++
	}
	return retired
}

func (c *conduct) faulted(entrant int, i *incident) {
	s := c.of(entrant)
	s.Faults, s.First = s.Faults+1, cmp.Or(s.First, i)
	if i.Forfeits() {
		s.strikes++
	}
}

// settle adds a job's conduct to the records, or reports false if the job must be run again.
func (d *discipline) settle(c *conduct) bool {
	for entrant, s := range c.seen {
		if actual := d.strikes[entrant].Load(); actual != s.before && s.before < d.limit && actual+s.strikes >= d.limit {
			return false
		}
	}
	for entrant, s := range c.seen {
		r := &d.records[entrant]
		r.Faults, r.Forfeits, r.First = r.Faults+s.Faults, r.Forfeits+s.Forfeits, cmp.Or(r.First, s.First)
		r.Retired = d.strikes[entrant].Add(s.strikes) >= d.limit
	}
	return true
}

// runJobs runs a tournament's jobs under a discipline, and merges them in order.
// Each thread has scratch space of its own, and so do the jobs that are run again.
func runJobs[Job, Scratch any](ctx context.Context, rt Runtime, d *discipline, jobs int64,
	play func(ctx context.Context, job int64, scratch *Scratch, progress Monitor) (Job, error),
	conductOf func(Job) *conduct, merge func(job int64, j Job),
) error {
	scratch := make([]Scratch, rt.Threads+1)
	return parallel.Ordered(ctx, rt.Threads, jobs,
		func(ctx context.Context, thread int, job int64) (Job, error) {
			return play(ctx, job, &scratch[thread], rt.Monitor)
		},
		func(job int64, j Job) (err error) {
			if !d.settle(conductOf(j)) {
				if j, err = play(ctx, job, &scratch[rt.Threads], Silent{}); err != nil {
					return err
				}
				d.settle(conductOf(j))
			}
			merge(job, j)
			return nil
		})
}

// faultCell is a record's cell in a table of standings.
func (r record) faultCell() string {
	if r.Retired {
		return report.Int(r.Faults) + ", retired"
	}
	return report.Int(r.Faults)
}

// explain lists each entrant's first fault under the policy that was applied, or returns nothing.
func (d *discipline) explain(names []string, policy, turn string) []report.Table {
	lines := []string{policy}
	if d.limit < math.MaxInt64 {
		lines = append(lines, fmt.Sprintf("After %s an entrant is retired, and forfeits its remaining games in the same way.", report.Count(d.limit, "fault")))
	}
	if slices.ContainsFunc(d.records, func(r record) bool { return r.First != nil && r.First.AtEnd }) {
		lines = append(lines, "A fault at the end of a game is only counted: it changes no score, and retires nobody.")
	}
	preamble := len(lines)
	for entrant, r := range d.records {
		if f := r.First; f != nil {
			lines = append(lines, fmt.Sprintf("  %s, first %s of the game with seed %v (%s): %s",
				names[entrant], when(f.Error, turn), f.Seed, input.List(slices.Compact(slices.Clone(f.Entrants)), "and"), input.Line(f.Error.Error())))
		}
	}
	if len(lines) == preamble {
		return nil
	}
	return []report.Table{report.Paragraph(lines...)}
}

func when(f *fault.Error, turn string) string {
	if f.AtEnd {
		return "at the end"
	}
	if f.Turn == 0 {
		return "at the start"
	}
	return fmt.Sprintf("in %s %d", turn, f.Turn)
}

// blame returns the full account of a fault that stopped a game. It leaves out
// a log that the user has already seen go by.
func blame(who string, f *fault.Error, turn string, echoed bool) error {
	account := fmt.Sprintf("%s faulted %s: %s", who, when(f, turn), input.Line(f.Error()))
	if f.Sent != "" {
		account += "\nIt had been sent:\n" + f.Sent
	}
	if log := strings.TrimRight(f.Log, " \n"); log != "" && !echoed {
		if f.Sent != "" {
			account += "\nThe end of its standard error:"
		}
		account += "\n" + log
	}
	return errors.New(account)
}
