package experiment

import (
	"bytes"
	"context"
	"encoding/json"
	"math/big"
	"slices"
	"sync"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/automaton"
	"github.com/agon/agon/internal/exact"
	"github.com/agon/agon/internal/remote"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

const keptMatch = "replay.json"

// A matchRecord is one match of a round robin. It is stored.
type matchRecord struct {
	Seed        random.Seed `json:"seed"`
	RowScore    json.Number `json:"row_score"`
	ColumnScore json.Number `json:"column_score"`
	// The fractions are there if a score is no short decimal.
	RowExact    string       `json:"row_exact,omitempty"`
	ColumnExact string       `json:"column_exact,omitempty"`
	RowFault    *fault.Error `json:"row_fault,omitempty"`
	ColumnFault *fault.Error `json:"column_fault,omitempty"`
}

func (l *league) recordOf(seed random.Seed, totals [2]*big.Int, faults [2]*fault.Error) *matchRecord {
	score := func(total *big.Int) (json.Number, string) {
		if l.facts.Unit.BitLen() == 1 {
			return json.Number(total.String()), ""
		}
		r := new(big.Rat).SetFrac(total, l.facts.Unit)
		if digits, ok := r.FloatPrec(); ok && digits <= 17 {
			return report.Number(r), ""
		}
		return report.Number(r), exact.String(r)
	}
	// A log holds paths and addresses, which differ between machines. The seed brings it back.
	brief := func(f *fault.Error) *fault.Error {
		if f == nil {
			return nil
		}
		return &fault.Error{Kind: f.Kind, Turn: f.Turn, Detail: f.Detail}
	}
	r := &matchRecord{Seed: seed, RowFault: brief(faults[0]), ColumnFault: brief(faults[1])}
	r.RowScore, r.RowExact = score(totals[0])
	r.ColumnScore, r.ColumnExact = score(totals[1])
	return r
}

type leaguePlan struct {
	*league
	lanes   []fixture
	rt      Runtime
	runners sync.Pool

	opening sync.Mutex
	opened  bool
}

// Plan makes RoundRobin a [Planner]. A lane is one seating of two agents.
func (t *RoundRobin) Plan(ctx context.Context, rt Runtime) (Plan, error) {
	l, err := t.league(ctx, rt)
	if err != nil {
		return nil, err
	}
	return &leaguePlan{league: l, lanes: l.fixtures(), rt: rt, runners: sync.Pool{New: func() any { return new(automaton.Runner) }}}, nil
}

func (p *leaguePlan) Design() Design {
	d := Design{Repeats: int64(p.Repeats), Spread: []string{"repeats", "self-play", "names"}, Facts: p.facts}
	if p.Rounds <= maxTraced {
		d.Keeps = []string{keptMatch}
	}
	for _, f := range p.lanes {
		row, column := f.seated(f.seating)
		d.Lanes = append(d.Lanes, Lane{
			Labels:   report.Object{}.With("row", p.agents[row].name).With("column", p.agents[column].name),
			Entrants: []string{p.Agents[row], p.Agents[column]},
		})
	}
	return d
}

func (p *leaguePlan) ready(ctx context.Context) (err error) {
	p.opening.Lock()
	defer p.opening.Unlock()
	if !p.opened {
		err = p.open(ctx, &p.rt)
		p.opened = err == nil
	}
	return err
}

func (p *leaguePlan) Play(ctx context.Context, b Batch, done func(Outcome) error) error {
	f := p.lanes[b.Lane]
	row, column := f.seated(f.seating)
	first, keep := p.seedOf(row, column), slices.Contains(b.Keep, keptMatch)
	if pair, fast := p.pair(row, column); fast && !keep {
		return p.playFast(ctx, pair, first, b, done)
	}
	if err := p.ready(ctx); err != nil {
		return err
	}
	batch, err := p.host.Open(ctx, remote.Repeated, p.processes(f.meeting))
	if err != nil {
		return err
	}
	defer batch.Close()
	agents := [2]*agent{p.agents[row], p.agents[column]}
	for repeat := b.First; repeat < b.First+b.Count; repeat++ {
		replay := &matchReport{Match: &Match{p.Repeated, true}, game: p.game, names: [2]string{agents[0].name, agents[1].name}}
		replay.Seed = first.Plus(uint64(repeat))
		var watch func(repeated.Round)
		if keep {
			watch = replay.trace.add
		}
		if replay.result, err = playMatch(ctx, batch, p.matchOf(row, column), replay.Seed, agents, watch); err != nil {
			return err
		}
		o := Outcome{Repeat: repeat, Record: p.recordOf(replay.Seed, p.totals(replay.result), replay.result.Faults)}
		if keep {
			var file bytes.Buffer
			if err := report.Write(ctx, &file, replay, report.JSON); err != nil {
				return err
			}
			o.Files = map[string][]byte{keptMatch: file.Bytes()}
		}
		if err := done(o); err != nil {
			return err
		}
	}
	return nil
}

func (p *leaguePlan) playFast(ctx context.Context, pair automaton.Pair, first random.Seed, b Batch, done func(Outcome) error) error {
	runner := p.runners.Get().(*automaton.Runner)
	defer p.runners.Put(runner)
	repeat := b.First
	var refusal error
	err := runner.Play(ctx, pair, first.Plus(uint64(repeat)), int(b.Count), func(totals [2]int64) {
		if refusal == nil {
			record := p.recordOf(first.Plus(uint64(repeat)), [2]*big.Int{big.NewInt(totals[0]), big.NewInt(totals[1])}, [2]*fault.Error{})
			refusal = done(Outcome{Repeat: repeat, Record: record})
			repeat++
		}
	})
	if refusal != nil {
		return refusal
	}
	return err
}
