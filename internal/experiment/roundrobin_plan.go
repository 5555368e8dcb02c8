package experiment

import (
	"bytes"
	"context"
	"encoding/json"
	"math/big"
	"slices"
	"sync"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/tournament/moves"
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

// matchRecordOf takes the scores times their unit.
func matchRecordOf(unit *big.Int, seed random.Seed, totals [2]*big.Int, faults [2]*fault.Error) *matchRecord {
	score := func(total *big.Int) (json.Number, string) {
		if unit.BitLen() == 1 {
			return json.Number(total.String()), ""
		}
		r := new(big.Rat).SetFrac(total, unit)
		if digits, ok := r.FloatPrec(); ok && digits <= 17 {
			return report.Number(r), ""
		}
		return report.Number(r), num.String(r)
	}
	// A log holds paths and addresses, which differ between machines. The seed brings it back.
	r := &matchRecord{Seed: seed, RowFault: faults[0].Brief(), ColumnFault: faults[1].Brief()}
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
	if err := l.findExpected(ctx, rt.Threads); err != nil {
		return nil, err
	}
	return &leaguePlan{league: l, lanes: l.fixtures(), rt: rt, runners: sync.Pool{New: func() any { return new(fsm.Runner) }}}, nil
}

func (p *leaguePlan) Design() Design {
	d := Design{Repeats: int64(p.Repeats), Spread: []string{"repeats", "self-play", "names", "opponents", "house"}, Facts: p.facts}
	if p.Rounds <= maxTraced {
		d.Keeps = []string{keptMatch, moves.Name}
	}
	for _, f := range p.lanes {
		row, column := f.seated(f.seating)
		d.Lanes = append(d.Lanes, Lane{
			Labels:   seatingLabels(p.agents[row].name, p.agents[column].name),
			Entrants: []string{p.Agents[row], p.Agents[column]},
		})
	}
	return d
}

func seatingLabels(row, column string) report.Object {
	return report.Object{{Key: "row", Value: row}, {Key: "column", Value: column}}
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
	first := p.seedOf(row, column)
	if pair, fast := p.pair(row, column); fast && len(b.Keep) == 0 {
		return p.playFast(ctx, pair, first, b, done)
	}
	if err := p.ready(ctx); err != nil {
		return err
	}
	programs := programsOf(p.agents[row], p.agents[column])
	if err := p.host.try(ctx, programs); err != nil {
		return err
	}
	batch, err := p.host.Open(ctx, protocol.Repeated, p.processes(f.meeting))
	if err != nil {
		return err
	}
	defer batch.Close()
	return playRepeats(b, batch, programs,
		func(repeat int64) (Outcome, error) {
			return p.playOne(ctx, batch, row, column, first.Plus(uint64(repeat)), b.Keep)
		},
		func(repeat int64, o Outcome) error {
			o.Repeat = repeat
			return done(o)
		})
}

func (p *leaguePlan) playOne(ctx context.Context, batch *protocol.Batch, row, column int, seed random.Seed, keep []string) (o Outcome, err error) {
	agents := [2]*agent{p.agents[row], p.agents[column]}
	replay := &matchReport{Match: &Match{p.Repeated, true}, game: p.game, names: [2]string{agents[0].name, agents[1].name}}
	replay.Seed = seed
	keepReplay, keepMoves, scribe := slices.Contains(keep, keptMatch), slices.Contains(keep, moves.Name), newScribe(p.game)
	var watch func(repeated.Round)
	if len(keep) > 0 {
		o.Files = map[string][]byte{}
		watch = func(round repeated.Round) {
			scribe.add(round)
			if keepReplay {
				replay.trace.add(round)
			}
		}
	}
	if replay.result, err = playMatch(ctx, batch, p.matchOf(row, column), seed, agents, watch); err != nil {
		return o, err
	}
	o.Record = matchRecordOf(p.facts.Unit, seed, p.totals(replay.result), replay.result.Faults)
	if keepMoves {
		o.Files[moves.Name] = scribe.finish(replay.result.Faults)
	}
	if keepReplay {
		var file bytes.Buffer
		err = report.Write(ctx, &file, replay, report.JSON)
		o.Files[keptMatch] = file.Bytes()
	}
	return o, err
}

func (p *leaguePlan) playFast(ctx context.Context, pair fsm.Pair, first random.Seed, b Batch, done func(Outcome) error) error {
	runner := p.runners.Get().(*fsm.Runner)
	defer p.runners.Put(runner)
	repeat := b.First
	var refusal error
	err := runner.Play(ctx, pair, first.Plus(uint64(repeat)), int(b.Count), func(totals [2]int64) {
		if refusal == nil {
			record := matchRecordOf(p.facts.Unit, first.Plus(uint64(repeat)), [2]*big.Int{big.NewInt(totals[0]), big.NewInt(totals[1])}, [2]*fault.Error{})
			refusal = done(Outcome{Repeat: repeat, Record: record})
			repeat++
		}
	})
	if refusal != nil {
		return refusal
	}
	return err
}
