package spatial

import (
	"cmp"
	"math/big"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial/internal/kernel"
	"github.com/agon/agon/spatial/internal/montecarlo"
	"github.com/agon/agon/spatial/internal/network"
)

// A Model is the rules of a run. With only B set it is the classic one: each
// cell plays the nine cells of its 3 x 3 block, itself included; then all cells
// at once copy the best of their block.
type Model struct {
	// B is what a defector earns against a cooperator, 0 or more. A cooperator
	// earns 1 against a cooperator, and nobody earns against a defector.
	B     *big.Rat
	Edges Edges
	Ties  Ties // for the rule [Best]

	Game      *Game // if set, B is not used
	Neighbors Neighborhood
	Graph     *Graph // if set, Neighbors and Edges must be left alone
	// NoSelf stops a cell from playing itself. In the public goods game it has no effect.
	NoSelf bool
	// Average divides a cell's payoff by its number of games, or of groups.
	Average bool
	Update  Update
	Rule    Rule // nil means [Best]
	// Mutation is the probability that an update ignores the rule and draws evenly
	// from all strategies, the cell's own included. nil means 0.
	Mutation *big.Rat
}

// Check refuses a model that cannot be run.
func (m Model) Check() error { return m.check(nil) }

// CheckWith refuses a model that cannot be run with these options: the vector
// kernels serve only [Best] with [UpdateSync], two strategies, a square
// neighbourhood and no mutation.
//
// A plan, unless it is nil, stands for m.Graph, so that a mistake is found before a large
// graph is built. Only a fitness that is negative at its hubs can then still be refused later.
func (m Model) CheckWith(o Options, plan *GraphPlan) error {
	if err := m.check(plan); err != nil {
		return err
	}
	if o.Kernel == KernelAVX2 || o.Kernel == KernelAVX512 {
		if reason := m.whyNotSliced(plan != nil); reason != "" {
			return input.Errorf("there is no %v kernel for %s; use auto, which gives the same result", o.Kernel, reason)
		}
	}
	return o.Check()
}

func (m Model) check(plan *GraphPlan) error {
	onGraph := m.Graph != nil || plan != nil
	unnamed := cmp.Or(
		checkNamed(m.Edges, "kind of edge"), checkNamed(m.Ties, "tie rule"),
		checkNamed(m.Neighbors, "neighbourhood"), checkNamed(m.Update, "kind of update"))
	switch {
	case m.Game == nil && m.B == nil:
		return input.Errorf("b is missing; give a defector's payoff, such as 1.85")
	case m.Game == nil && m.B.Sign() < 0:
		return input.Errorf("b is negative; write 0 or more, such as 1.85")
	case m.Game != nil && m.Game.strategies == 0:
		return input.Errorf("the game is empty; make it with NewGame or PublicGoods")
	case m.Graph != nil && m.Graph.net == nil:
		return input.Errorf("the graph is empty; make it with NewGraph, ReadGraph or a GraphPlan")
	case unnamed != nil:
		return unnamed
	case m.Mutation != nil && !num.IsProbability(m.Mutation):
		return input.Errorf("the mutation rate is not a probability; write one from 0 to 1, such as 0.001")
	case onGraph && m.Neighbors != NeighborsMoore:
		return input.Errorf("a graph's own edges say who the neighbours are; leave out either the graph or the %v neighbourhood", m.Neighbors)
	case onGraph && m.Edges != EdgesWrap:
		return input.Errorf("only a lattice has a border to fix; leave out either the graph or the fixed edges")
	}
	degree := len(m.Neighbors.shifts())
	if plan != nil {
		if err := plan.Check(); err != nil {
			return err
		}
		degree = plan.Degree
		if plan.Kind == GraphScaleFree {
			degree /= 2
		}
	} else if m.Graph != nil {
		degree = m.Graph.net.MaxDegree()
	}
	return m.checkRule(degree, onGraph)
}

// checkRule checks the rule for cells of up to that degree.
func (m Model) checkRule(degree int, onGraph bool) error {
	if rule, ok := m.Rule.(interface{ Check() error }); ok {
		if err := rule.Check(); input.IsBad(err) {
			return err
		} else if err != nil {
			return input.Errorf("%v: %v", m.Rule, err)
		}
	}
	if m.whyNotSliced(onGraph) == "" {
		return nil
	}
	game := m.monteCarloGame()
	least, most := game.Range(degree)
	if size := max(-num.Float(least), num.Float(most)); size > 1e100 || size < 1e-100 && (least.Sign() != 0 || most.Sign() != 0) {
		return input.Errorf("the payoffs are too large or too small for this model; scale them so that the largest is between 1e-100 and 1e100")
	}
	rule, _ := m.rule().(builtInRule)
	if rule.rule.Kind == montecarlo.BirthDeath && m.Update == UpdateSync {
		return input.Errorf("birth-death picks one parent at a time from all cells, so it has no sync form; use async updates, or death-birth")
	}
	if !rule.usesFitness() || least.Sign() >= 0 {
		return nil
	}
	if !m.Average {
		least = new(big.Rat).Mul(least, big.NewRat(int64(game.Games(degree)), 1))
	}
	strongest := new(big.Rat).Sub(big.NewRat(1, 1), least)
	strongest.Inv(strongest)
	if rule.parameter.Cmp(strongest) > 0 {
		return input.Errorf("a payoff can be as low as %s, which makes the fitness 1 - w + w x payoff negative at a selection w of %s; lower the selection to %s or less",
			num.String(least), num.String(rule.parameter), num.String(strongest))
	}
	return nil
}

// whyNotSliced names what keeps a model off the bit-sliced kernels, or returns "".
func (m Model) whyNotSliced(onGraph bool) string {
	switch game := m.game(); {
	case onGraph || m.Graph != nil:
		return "a graph"
	case m.Neighbors == NeighborsHex:
		return "the hex neighbourhood"
	case m.Update != UpdateSync:
		return "async updates"
	case m.rule() != Best():
		return "the rule " + m.Rule.String()
	case game.matrix == nil:
		return "the public goods game"
	case game.strategies > 2:
		return "more than two strategies"
	case m.mutates():
		return "mutation"
	case m.Average && m.Edges == EdgesFixed:
		return "averaged payoffs with fixed edges"
	}
	return ""
}

// checkStart refuses a start that does not fit the model.
func (m Model) checkStart(start *Lattice) error {
	if start.byteCells() != nil {
		if held, have := len(start.Counts()), m.Strategies(); held > have {
			return input.Errorf("the start holds strategy %d, but the game has only 0 to %d", held-1, have-1)
		}
	}
	return m.CheckSize(start.Size())
}

// maxByteCells limits a lattice under any model that has no bit-sliced kernel.
const maxByteCells = 1 << 28

// CheckSize refuses a start of a size that the model cannot run, before the work
// of making one. Only the models that have vector kernels allow [MaxCells].
func (m Model) CheckSize(width, height int) error {
	if m.Graph != nil && (width != m.Graph.Nodes() || height != 1) {
		return input.Errorf("the start is %d x %d, but the graph needs one row with a cell for each of its %d nodes", width, height, m.Graph.Nodes())
	}
	if reason := m.whyNotSliced(false); reason != "" && int64(width)*int64(height) > maxByteCells {
		return input.Errorf("a lattice of %d x %d is past the limit of %d cells for %s", width, height, maxByteCells, reason)
	}
	return CheckSize(width, height)
}

// Strategies returns the number of strategies in the model's game.
func (m Model) Strategies() int {
	if m.Game == nil {
		return 2
	}
	return m.Game.strategies
}

func (m Model) game() *Game {
	if m.Game == nil {
		return weakDilemma(m.B)
	}
	return m.Game
}

func (m Model) rule() Rule { return cmp.Or(m.Rule, Best()) }

func (m Model) mutates() bool { return m.Mutation != nil && m.Mutation.Sign() > 0 }

func (m Model) monteCarloGame() montecarlo.Game {
	g := m.game()
	return montecarlo.Game{Strategies: g.strategies, Matrix: g.matrix, Synergy: g.synergy, Self: !m.NoSelf || g.matrix == nil, Average: m.Average}
}

func (m Model) payoffs(width, height int) *montecarlo.Payoffs {
	if m.Graph != nil {
		return montecarlo.NewPayoffs(m.monteCarloGame(), m.Graph.net)
	}
	return montecarlo.NewPayoffs(m.monteCarloGame(), network.Lattice(width, height, m.Neighbors.shifts(), m.Edges == EdgesWrap))
}

func (m Model) process(payoffs *montecarlo.Payoffs, o Options) montecarlo.Process {
	p := montecarlo.Process{
		Payoffs: payoffs,
		Ties:    kernel.Ties(m.Ties),
		Async:   m.Update == UpdateAsync,
		Plain:   o.Kernel == KernelLiteral,
		Threads: o.threads(),
	}
	if p.Plain {
		p.Threads = 1
	}
	if m.mutates() {
		p.Mutation = threshold(m.Mutation)
	}
	switch rule := m.rule().(type) {
	case builtInRule:
		p.Rule = rule.rule
	default:
		p.Rule.Kind = montecarlo.Custom
		p.Custom = func(w *montecarlo.World, node uint32, draws *random.Stream) uint8 {
			return uint8(rule.Next(Cell{w, node}, draws))
		}
	}
	return p
}

// shifts returns the way to each neighbour, in reading order.
func (n Neighborhood) shifts() []network.Shift {
	shifts := make([]network.Shift, 0, 8)
	for y := -1; y <= 1; y++ {
		for x := -1; x <= 1; x++ {
			if side := x*y == 0; (x != 0 || y != 0) && (side || n == NeighborsMoore || n == NeighborsHex && x != y) {
				shifts = append(shifts, network.Shift{X: x, Y: y})
			}
		}
	}
	return shifts
}
