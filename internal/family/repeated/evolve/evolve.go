// Package evolve has the command in which agents multiply by their payoffs. An [Evolution] finds those
// in a round robin, and then follows the replicator dynamics or a Moran process, which package population computes.
package evolve

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/chart"
	"github.com/agon/agon/internal/experiment"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/repeated/population"
)

var (
	_ experiment.Exporter     = (*Evolution)(nil)
	_ experiment.KeyDescriber = (*Evolution)(nil)
)

const (
	replicatorProcess, moranProcess = "replicator", "moran"
	timePlot, simplexPlot           = "time", "simplex"

	maxPopulation  = 1_000_000
	maxGenerations = 1_000_000_000
	maxSamples     = 100_000
	// maxTrajectory bounds the shares that are held: the samples times the strategies.
	maxTrajectory = 1 << 21
	// maxPace bounds the time times the fastest rate of change, which the integrator's steps grow with.
	maxPace = 1e9
)

// An Evolution lets the agents of a round robin multiply by their payoffs.
type Evolution struct {
	repeatedfamily.RoundRobin
	Process  string
	Start    startingShares
	Mutation *big.Rat
	// Time is nil for one that suits the payoffs.
	Time                    *big.Rat
	Size, Generations, Runs int
	Selection               *big.Rat
	Samples                 int
	Plot                    string

	// only holds the settings that apply to just one process.
	only map[string][]*setting.Setting
}

// NewEvolution returns an evolution with the default settings.
func NewEvolution() *Evolution {
	e := &Evolution{
		RoundRobin: *repeatedfamily.NewRoundRobin(), Process: replicatorProcess, Mutation: new(big.Rat),
		Size: 100, Generations: 500, Runs: 400, Selection: big.NewRat(1, 10), Samples: 1000, Plot: timePlot,
	}
	e.Repeats = 0 // by the number of agents
	return e
}

// Settings makes Evolution an [experiment.Experiment].
func (e *Evolution) Settings() []*setting.Setting {
	e.only = map[string][]*setting.Setting{
		replicatorProcess: {
			setting.Number(&e.Time, "time", parseDuration, "replicator: how long to run (default: 300 over the range of the payoffs, rounded up)"),
		},
		moranProcess: {
			setting.Int(&e.Size, "size", 2, maxPopulation, "moran: individuals in each population"),
			setting.Number(&e.Selection, "selection", parseSelection, "moran: the intensity w in fitness = exp(w x payoff a round)"),
			setting.Int(&e.Generations, "generations", 1, maxGenerations, "moran: how long to run, in births for each individual"),
			setting.Int(&e.Runs, "runs", 1, experiment.MaxRepeats, "moran: independent runs"),
		},
	}
	return slices.Concat([]*setting.Setting{
		setting.Choice(&e.Process, "process", []string{replicatorProcess, moranProcess}, "the dynamics"),
		setting.New(&e.Start, "start", "SHARES", `the agents' proportions, as in 8,1,1, or "row's;column's" for two populations (default: equal)`, parseStartingShares, startingShares.String),
		setting.Number(&e.Mutation, "mutation", num.ParseProbability, "the rate (replicator) or the probability at a birth (moran) of taking a random strategy"),
	}, e.only[replicatorProcess], e.only[moranProcess], []*setting.Setting{
		setting.Int(&e.Samples, "samples", 1, maxSamples, "points of the trajectory after its start").AsMinor(),
		setting.Choice(&e.Plot, "plot", []string{timePlot, simplexPlot}, "what --out draws as .svg or .png").AsIncidental(),
	}, e.CommonSettings(
		setting.Int(&e.Repeats, "repeats", 1, experiment.MaxRepeats, "times to play each seating that must be sampled (default: 100, or 10 for more than 12 named agents)"),
	), []*setting.Setting{e.Outside.FreshSetting(), tournament.RetireAfterSetting(&e.RetireAfter)})
}

func parseDuration(text string) (*big.Rat, error) {
	r, err := num.Parse(text)
	if err == nil && r.Sign() <= 0 {
		return nil, input.Errorf("%s is not a length of time; write one above 0, such as 100", input.Quote(text))
	}
	return r, err
}

func parseSelection(text string) (*big.Rat, error) {
	r, err := num.Parse(text)
	if err == nil && r.Sign() < 0 {
		return nil, input.Errorf("%s is negative; write 0 for drift alone, or more for stronger selection", input.Quote(text))
	}
	return r, err
}

// A strategy is an agent in one population.
type strategy struct {
	agent int
	name  string
	role  game.Role
}

// A populationGame is an evolution whose payoffs are known.
type populationGame struct {
	*Evolution
	matrix  *repeatedfamily.PayoffMatrix
	payoffs population.Payoffs
	// populations holds the one of a symmetric game, or else the row's and the column's.
	populations [][]strategy
	// strategies is all of those, in the order of a state.
	strategies []strategy
}

// A trajectory is a run's shares at each of its times.
type trajectory struct {
	times  []float64
	shares [][]float64 // by strategy, then time
	// low and high bound the shares' 95% intervals, if chance had a part in them. first is a Moran process's first run.
	low, high, first [][]float64
}

func (g *populationGame) newSeries(times int) [][]float64 {
	series := make([][]float64, len(g.strategies))
	for i := range series {
		series[i] = make([]float64, times)
	}
	return series
}

// Run finds the payoffs, and then follows the dynamics.
func (e *Evolution) Run(ctx context.Context, rt experiment.Runtime) (report.Report, error) {
	if err := e.applyDefaults(rt); err != nil {
		return nil, err
	}
	matrix, err := e.PayoffMatrix(ctx, rt)
	if err != nil {
		return nil, err
	}
	g := e.newPopulationGame(matrix)
	if err := g.check(); err != nil {
		return nil, err
	}
	run := g.replicate
	if e.Process == moranProcess {
		run = g.simulate
	}
	r, err := run(ctx, rt)
	if err != nil {
		return nil, err
	}
	return r, r.export(ctx, rt.Exports)
}

// applyDefaults fills in defaults, and finds what is wrong without the payoffs, which may take long to play.
func (e *Evolution) applyDefaults(rt experiment.Runtime) error {
	for _, process := range []string{replicatorProcess, moranProcess} {
		for _, s := range e.only[process] {
			if s.Minor = process != e.Process; s.Minor && s.Given {
				return setting.Errorf(s.Name, "it applies only to --process %s; add that, or leave it out", process)
			}
		}
	}
	if e.Plot == simplexPlot && !slices.ContainsFunc(rt.Exports, func(out experiment.Export) bool { return out.Extension != ".csv" }) {
		return setting.Errorf("plot", "there is no file to draw in; add --out FILE.svg or --out FILE.png")
	}
	specs, err := tournament.ExpandEntrants(tournament.MaxEntrants, e.Agents)
	if e.Repeats == 0 {
		e.Repeats = 10
		if len(specs) <= 12 {
			e.Repeats = 100
		}
	}
	if err != nil || len(specs) == 0 || e.Plot != simplexPlot {
		return err
	}
	return checkSimplex(len(specs))
}

func checkSimplex(agents int) error {
	if agents == 3 {
		return nil
	}
	return setting.Errorf("plot", "a simplex has a corner for each of 3 agents, not %d; name three, or use --plot time", agents)
}

func (e *Evolution) newPopulationGame(m *repeatedfamily.PayoffMatrix) *populationGame {
	roles := repeatedfamily.DistinctRoles(m.Game)
	g := &populationGame{Evolution: e, matrix: m, populations: make([][]strategy, len(roles))}
	for _, role := range roles {
		for agent, name := range m.Names {
			if m.Plays[agent][role] {
				g.populations[role] = append(g.populations[role], strategy{agent: agent, name: name, role: role})
			}
		}
	}
	g.strategies = slices.Concat(g.populations...)
	g.payoffs = g.payoffsBy(func(cell repeatedfamily.PayoffCell, role game.Role) float64 { return cell.Mean[role] })
	return g
}

func (g *populationGame) twoPopulations() bool { return len(g.populations) == 2 }

func (g *populationGame) opponents(role game.Role) []strategy {
	return g.populations[len(g.populations)-1-int(role)]
}

func (g *populationGame) cell(s, opponent strategy) repeatedfamily.PayoffCell {
	if s.role == game.Column {
		s, opponent = opponent, s
	}
	return g.matrix.Cells[s.agent][opponent.agent]
}

func (g *populationGame) populationName(role game.Role) string {
	if g.twoPopulations() {
		return role.String()
	}
	return repeatedfamily.BothRoles
}

func (g *populationGame) check() error {
	if g.Plot == simplexPlot {
		if g.twoPopulations() {
			return setting.Errorf("plot", "a simplex shows one population, but %s is not symmetric, and so has two; use --plot time", g.matrix.Game.Name())
		} else if err := checkSimplex(len(g.strategies)); err != nil {
			return err
		}
	}
	if most := maxTrajectory / len(g.strategies); g.Samples > most {
		return setting.Errorf("samples", "%d is past the limit of %d for %d strategies", g.Samples, most, len(g.strategies))
	}
	return g.Start.check(g.matrix.Game, g.populations)
}

// extent returns the widest range of one population's payoffs, and the size of the largest payoff.
func (g *populationGame) extent() (widest, largest float64) {
	for _, matrix := range [][][]float64{g.payoffs.A, g.payoffs.B} {
		least, most := math.Inf(1), math.Inf(-1)
		for _, row := range matrix {
			least, most = min(least, slices.Min(row)), max(most, slices.Max(row))
		}
		widest, largest = max(widest, most-least), max(largest, most, -least)
	}
	if widest < 1e-13*largest { // only rounding
		widest = 0
	}
	return widest, largest
}

func (g *populationGame) replicate(ctx context.Context, rt experiment.Runtime) (_ *evolutionReport, err error) {
	dynamics := population.Replicator{Payoffs: g.payoffs, Mutation: num.Float(g.Mutation)}
	widest, largest := g.extent()
	pace, duration := max(widest, dynamics.Mutation), 100.0
	if g.Time != nil {
		duration = num.Float(g.Time)
	} else if pace > 0 {
		duration = chart.RoundUp(300 / pace)
	}
	if duration*pace > maxPace {
		return nil, setting.Errorf("time", "%g is past the limit of %.3g for these payoffs", duration, maxPace/pace)
	}
	t := &trajectory{}
	for sample := range g.Samples + 1 {
		t.times = append(t.times, duration*float64(sample)/float64(g.Samples))
	}
	follow := func(ctx context.Context, payoffs population.Payoffs, progress experiment.Monitor) ([][]float64, error) {
		series, process := g.newSeries(len(t.times)), population.Replicator{Payoffs: payoffs, Mutation: dynamics.Mutation}
		return series, process.Run(ctx, g.Start.shares(g.populations), duration, g.Samples, func(sample int, shares []float64) {
			for i, x := range shares {
				series[i][sample] = x
			}
			progress.Advance(int64(min(sample, 1)))
		})
	}
	rt.Monitor.Begin(int64(g.Samples), "samples")
	if t.shares, err = follow(ctx, g.payoffs, rt.Monitor); err != nil {
		return nil, err
	}
	rt.Monitor.End(0, "samples")
	if g.sampled() {
		t.low, t.high, err = g.extremes(ctx, rt, t.shares, func(ctx context.Context, payoffs population.Payoffs) ([][]float64, error) {
			return follow(ctx, payoffs, experiment.Silent{})
		})
		if err != nil {
			return nil, err
		}
	}
	r := &evolutionReport{populationGame: g, trajectory: t, velocity: dynamics.Velocity, noise: 1e-15 * largest}
	r.heading = fmt.Sprintf("Replicator dynamics for time %s", report.Float(duration))
	r.settings = report.Object{}.With("time", duration)
	r.finalShares = g.finalSharesOf(t)
	atRest := func(sample int) bool {
		shares := make([]float64, len(g.strategies))
		for i := range shares {
			shares[i] = t.shares[i][sample]
		}
		v, _ := dynamics.Velocity(shares) // the run has checked it
		// A rare strategy that is growing fast will yet take over, however slowly its share moves now.
		for i, x := range shares {
			if math.Abs(v[i]) > float64(1e-7*pace)+r.noise || v[i] > float64(1e-4*pace*x)+float64(r.noise*x) {
				return false
			}
		}
		return true
	}
	r.atRest = atRest(g.Samples)
	if r.atRest && atRest(0) && pace > 0 && len(g.strategies) > len(g.populations) {
		r.remark = "The start is a rest point, so nothing moves. Try another with --start."
	} else if !r.atRest {
		r.remark = "The shares have not come to rest: they cycle, or need more --time. --out FILE.svg plots them."
	}
	return r, nil
}

// DescribeKey names the default field, since a stored job means something else once that has changed.
func (e *Evolution) DescribeKey(ctx context.Context, rt experiment.Runtime) (experiment.Key, error) {
	if len(e.Agents) > 0 {
		return experiment.Key{}, nil
	}
	g, err := experiment.FindGame(rt.Catalog, e.Game)
	if err != nil {
		return experiment.Key{}, err
	}
	return experiment.Key{Entrants: repeatedfamily.DefaultField(ctx, rt, g)}, ctx.Err()
}
