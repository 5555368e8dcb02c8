package repeated

import (
	"context"
	"math/big"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/fsm/markov"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/matchrand"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/stats"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

// worthComputing is the most pairs of states for which computing is not far slower than sampling.
const worthComputing = 1 << 14

// A PayoffMatrix says what each agent earns against each other.
type PayoffMatrix struct {
	Game  *game.Game
	Names []string
	Plays [][2]bool // by agent and role
	// Cells is by the row's agent, then the column's. It is zero where that seating is impossible.
	Cells [][]PayoffCell
}

// A PayoffCell holds a seating's payoffs a round, by role.
type PayoffCell struct {
	Mean [2]float64
	// CI95 holds the intervals of payoffs that are not exact.
	CI95  [2][2]float64
	Exact bool
	// fraction is the mean without rounding. It is nil where the mean was computed and not played.
	fraction [2]*big.Rat
}

// Interval returns the ends of a payoff's 95% interval.
func (c PayoffCell) Interval(role game.Role) (low, high float64) {
	if c.Exact {
		return c.Mean[role], c.Mean[role]
	}
	return c.CI95[role][0], c.CI95[role][1]
}

// PayoffMatrix works out the seatings that need no sampling, and plays the others.
func (t *RoundRobin) PayoffMatrix(ctx context.Context, rt experiment.Runtime) (*PayoffMatrix, error) {
	t.SelfPlay = true
	named := len(t.Agents) > 0
	run, err := t.prepare(ctx, rt)
	if err != nil {
		return nil, err
	}
	if !named {
		if err := run.dropTwins(ctx, rt); err != nil {
			return nil, err
		}
	}
	p := newPayoffMatrix(run)
	return p, p.fill(ctx, rt, run)
}

func newPayoffMatrix(run *roundRobinRun) *PayoffMatrix {
	p := &PayoffMatrix{Game: run.game}
	for _, a := range run.agents {
		p.Names = append(p.Names, a.Name)
		p.Plays = append(p.Plays, [2]bool{a.NewAgent[game.Row] != nil, a.NewAgent[game.Column] != nil})
		p.Cells = append(p.Cells, make([]PayoffCell, len(run.agents)))
	}
	return p
}

// fill works out every seating that is still scheduled.
func (p *PayoffMatrix) fill(ctx context.Context, rt experiment.Runtime, run *roundRobinRun) error {
	rt.Monitor.Begin(0, "")
	if err := p.compute(ctx, run, rt.Threads); err != nil {
		return err
	}
	if err := run.play(ctx, rt); err != nil {
		return err
	}
	for _, lane := range run.listLanes() {
		p.estimate(run, lane)
	}
	for _, paragraph := range run.explainFaults() {
		rt.Monitor.Note("warning: " + paragraph.Title)
	}
	return nil
}

// compute fills the cells that need no sampling.
func (p *PayoffMatrix) compute(ctx context.Context, run *roundRobinRun, threads int) error {
	model := markov.NewModel(run.game, run.Noise)
	model.MaxStates = worthComputing
	return p.fillExact(ctx, run, threads, func(ctx context.Context, lane matchLane) (PayoffCell, error) {
		return run.exactCell(ctx, model, lane, true)
	})
}

// fillExact tries a way to find each scheduled seating's cell, and takes those that it finds exactly off the schedule.
func (p *PayoffMatrix) fillExact(ctx context.Context, run *roundRobinRun, threads int, find func(ctx context.Context, lane matchLane) (PayoffCell, error)) error {
	lanes := run.listLanes()
	return parallel.Ordered(ctx, threads, int64(len(lanes)), func(ctx context.Context, _ int, i int64) (PayoffCell, error) {
		return find(ctx, lanes[i])
	}, func(i int64, cell PayoffCell) error {
		if lane := lanes[i]; cell.Exact {
			row, column := lane.entrantsByRole()
			p.Cells[row][column] = cell
			lane.own().scheduled = false
		}
		return nil
	})
}

// estimate fills the cell of a seating that was played. In a symmetric game both seatings are the same one.
func (p *PayoffMatrix) estimate(run *roundRobinRun, lane matchLane) {
	row, column := lane.entrantsByRole()
	cell := &p.Cells[row][column]
	for role, side := range [2]int{lane.seating, 1 - lane.seating} {
		var e stats.Estimate
		switch {
		case run.game.Symmetric() && lane.selfPlay():
			e = run.meanOf(meetingSide{lane.meeting, 0})
		case run.game.Symmetric():
			e = run.meanOf(meetingSide{lane.meeting, side})
		case lane.selfPlay():
			e = run.estimate(1, stats.Stratum{Sample: &lane.seatings[1].totals[role], Brittle: true})
		default:
			e = run.estimate(1, lane.stratum(lane.seating, side))
		}
		cell.Mean[role], cell.fraction[role] = num.Float(e.Mean), e.Mean
		cell.CI95[role] = [2]float64{e.Low, e.High}
	}
}

// The ways in which a pairing's payoff is found.
const (
	ExactPairing    = "exact"    // nothing in the match is left to chance
	ComputedPairing = "computed" // the expected value of two machines' Markov chain
	SampledPairing  = "sampled"
)

// computedParts is the parts of a match's whole score to which an expected value is
// rounded. That is far coarser than its error, so values that are equal still tie.
const computedParts = 1_000_000

// A Pairing is what a cell with one agent earns, a round, from a neighbour with another.
type Pairing struct {
	Agent    string      `json:"agent"`
	Opponent string      `json:"opponent"`
	Payoff   float64     `json:"payoff"`
	Fraction *big.Rat    `json:"fraction"`
	Method   string      `json:"method"`
	CI95     *[2]float64 `json:"ci95,omitempty"`
}

// Pairings works out what each agent of a symmetric game earns against each, row by row.
func (t *RoundRobin) Pairings(ctx context.Context, rt experiment.Runtime) ([]Pairing, error) {
	run, err := t.prepare(ctx, rt)
	if err != nil {
		return nil, err
	}
	p := newPayoffMatrix(run)
	// A match that is played gives a fraction, where a computed one would be rounded.
	err = p.fillExact(ctx, run, rt.Threads, func(ctx context.Context, lane matchLane) (PayoffCell, error) {
		row, column := run.agentsOf(lane)
		a, b := row.Tables[game.Row], column.Tables[game.Column]
		if a != nil && b != nil && len(a.Mixes)+len(b.Mixes) > 0 { // Machines that mix are always computed.
			return PayoffCell{}, nil
		}
		return PlayCertain(ctx, run.selfMatch, run.model, row, column)
	})
	if err != nil {
		return nil, err
	}
	if err := p.fill(ctx, rt, run); err != nil {
		return nil, err
	}
	var all []Pairing
	for a, cells := range p.Cells {
		for b, cell := range cells {
			one := Pairing{Agent: p.Names[a], Opponent: p.Names[b], Fraction: cell.fraction[game.Row], Method: ExactPairing}
			switch mean := cell.Mean[game.Row]; {
			case !cell.Exact:
				one.Method, one.CI95 = SampledPairing, &cell.CI95[game.Row]
			case one.Fraction == nil:
				unit := run.game.Denominator()
				one.Method, one.Fraction = ComputedPairing, Nearest(new(big.Rat).SetFloat64(mean), unit.Mul(unit, big.NewInt(computedParts*int64(run.Rounds))))
			}
			one.Payoff = num.Float(one.Fraction)
			all = append(all, one)
		}
	}
	return all, nil
}

// Nearest returns the fraction with this denominator that is nearest to x.
func Nearest(x *big.Rat, denominator *big.Int) *big.Rat {
	r := new(big.Rat).SetInt(denominator)
	r.Mul(r, x).Add(r, big.NewRat(1, 2))
	return r.SetFrac(new(big.Int).Div(r.Num(), r.Denom()), denominator)
}

// A Field describes a round robin's agents before any match is sampled.
type Field struct {
	Names       []string
	HasPrograms bool
	// NeedsSampling says that some pairing is neither exact nor computed.
	NeedsSampling bool
	// Range holds the game's lowest and highest payoffs.
	Range [2]float64
}

// Survey finds the agents, and whether all their pairings can be found without sampling.
func (t *RoundRobin) Survey(ctx context.Context, rt experiment.Runtime) (Field, error) {
	run, err := t.prepare(ctx, rt)
	if err != nil {
		return Field{}, err
	}
	p := newPayoffMatrix(run)
	if err := p.compute(ctx, run, rt.Threads); err != nil {
		return Field{}, err
	}
	return Field{Names: p.Names, HasPrograms: run.hasPrograms(), NeedsSampling: len(run.listLanes()) > 0, Range: run.model.Range}, nil
}

// A tournament computes expected payoffs only for its intervals, and so only where that is quick.
const (
	// quickWork bounds the rounds times the pairs of states of two machines, between the next two.
	quickWork        = 50_000
	leastQuickStates = 32
	mostQuickStates  = 512
	// mostQuickRounds bounds a match that is played to see if it has chance in it.
	mostQuickRounds = 100_000
	// mostComputedEntrants bounds the field. In a larger one, a standing rests on thousands of matches.
	mostComputedEntrants = 100
)

// findExpected notes the true means of the lanes that have chance in them, where they are quick to find.
func (run *roundRobinRun) findExpected(ctx context.Context, threads int) error {
	if len(run.agents) > mostComputedEntrants {
		return nil
	}
	model := markov.NewModel(run.game, run.Noise)
	model.MaxStates = min(max(quickWork/run.Rounds, leastQuickStates), mostQuickStates)
	lanes := run.listLanes()
	expected := make([]*[2]float64, len(lanes))
	// In a symmetric game the second seating is the first with the roles swapped.
	mirrors := func(lane matchLane) bool { return lane.seating == 1 && run.game.Symmetric() }
	return parallel.Ordered(ctx, threads, int64(len(lanes)), func(ctx context.Context, _ int, i int64) (PayoffCell, error) {
		if lanes[i].own().certain || mirrors(lanes[i]) {
			return PayoffCell{}, nil
		}
		return run.exactCell(ctx, model, lanes[i], run.Rounds <= mostQuickRounds)
	}, func(i int64, cell PayoffCell) error {
		if cell.Exact {
			expected[i] = &cell.Mean
			run.metadata.Expected = expected // which is stored only if some mean is known
		} else if mirrors(lanes[i]) && expected[i-1] != nil {
			expected[i] = &[2]float64{expected[i-1][game.Column], expected[i-1][game.Row]}
		}
		lanes[i].own().expected = expected[i]
		return nil
	})
}

// exactCell finds a seating's payoffs without sampling: from the model for two machines, or
// else, if it may play, from a match. The cell is not exact if neither way gives them.
func (run *roundRobinRun) exactCell(ctx context.Context, model *markov.Model, lane matchLane, mayPlay bool) (PayoffCell, error) {
	row, column := run.agentsOf(lane)
	a, b := row.Tables[game.Row], column.Tables[game.Column]
	if a != nil && b != nil {
		totals, err := model.Totals(ctx, a, b, run.Rounds, nil)
		tooLarge := input.IsBad(err)
		if !tooLarge {
			return PayoffCell{Mean: [2]float64{totals[0] / float64(run.Rounds), totals[1] / float64(run.Rounds)}, Exact: true}, err
		}
	}
	if !mayPlay {
		return PayoffCell{}, nil
	}
	return PlayCertain(ctx, run.selfMatch, run.model, row, column)
}

// PlayCertain tries a match. If no random number had a part in it, every match
// is the same, and the cell is exact. Nothing shows that of an outside program.
func PlayCertain(ctx context.Context, match *repeated.Match, model *matchrand.Model, row, column *Agent) (cell PayoffCell, _ error) {
	if !model.Dist.Certain() || row.program != nil || column.program != nil {
		return cell, nil
	}
	// A second match finds an agent that takes its random numbers from elsewhere.
	var results [2]repeated.Result
	for i := range results {
		a, b := withoutChance{row.NewAgent[game.Row](nil)}, withoutChance{column.NewAgent[game.Column](nil)}
		result, err := match.Play(ctx, random.Seed{}, a, b)
		if err != nil || result.Faults != [2]*fault.Error{} {
			return cell, err
		}
		results[i] = result
	}
	result := results[0]
	for role, score := range result.Scores {
		if score.Cmp(results[1].Scores[role]) != 0 {
			return PayoffCell{}, nil
		}
		cell.fraction[role] = new(big.Rat).Quo(score, big.NewRat(int64(result.Rounds), 1))
		cell.Mean[role] = num.Float(cell.fraction[role])
	}
	cell.Exact = true
	return cell, nil
}

// withoutChance ends a match, by an illegal move, as soon as its agent leaves a choice to chance.
type withoutChance struct{ agent repeated.Agent }

func (w withoutChance) Act(v *repeated.View) int {
	before := *v.Random()
	action := w.agent.Act(v)
	drew := *v.Random() != before
	if fsm.TableOf(w.agent) != nil { // A machine draws in every round, needed or not.
		drew = fsm.Mixed(w.agent, v.Type())
	}
	if drew {
		return -1
	}
	return action
}
