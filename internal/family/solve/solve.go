// Package solve has the command that says what theory says of a game of two players: its equilibria,
// dominated actions, minimax values and Pareto-optimal outcomes. Package equilibrium does the mathematics.
package solve

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"math/bits"
	"slices"

	"github.com/agon/agon/equilibrium"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
)

const (
	// maxListedProbabilities bounds the memory for a game's equilibria, of which
	// there can be exponentially many.
	maxListedProbabilities = 1 << 22
	// maxEquationBytes bounds what the equations of all threads could grow to.
	maxEquationBytes = 1 << 28
	// maxMovesForDegeneracy is the size past which deciding degeneracy could take
	// longer than the equilibria, for an answer that says less than they do.
	maxMovesForDegeneracy = 24
)

// Solving finds a game's equilibria, and what else theory says of it.
type Solving struct {
	Game string
	// One asks for a single equilibrium in place of the list.
	One bool
	// If PastLimit is not nil, it is the error for a game that has more than Limit equilibria.
	Limit     int64
	PastLimit error
}

// Settings implements [experiment.Experiment].
func (s *Solving) Settings() []*setting.Setting {
	return []*setting.Setting{setting.Bool(&s.One, "one", "find just one equilibrium, for a game too large to list them all").AsMinor()}
}

// Arguments implements [experiment.Experiment].
func (s *Solving) Arguments() []string { return []string{s.Game} }

// A solution is the report of a [Solving].
type solution struct {
	game    *game.Game
	players [2]game.Player

	equilibria []equilibrium.Equilibrium
	complete   bool
	shape      equilibriumShape // if complete
	degenerate *bool
	stable     []bool // by equilibrium, if the game is symmetric

	dominated []equilibrium.Domination
	minimax   [2]guarantee // by role
	pareto    []game.Outcome
	// correlated is by outcome of the strategic form.
	strategic  *game.Game
	correlated []*big.Rat

	// notComputed gives the reason for each missing part, by its JSON key.
	notComputed map[string]string
}

// A guarantee is a player's minimax value, with the strategy that secures it.
type guarantee struct {
	value    *big.Rat
	strategy [][]*big.Rat
}

// Run implements [experiment.Experiment].
func (s *Solving) Run(ctx context.Context, rt experiment.Runtime) (report.Report, error) {
	g, err := experiment.FindGame(rt.Catalog, s.Game)
	if err != nil {
		return nil, err
	}
	r := &solution{game: g, players: [2]game.Player{g.Player(game.Row), g.Player(game.Column)}, notComputed: map[string]string{}}
	if s.One {
		err = r.findOne(ctx, rt.Monitor)
	} else {
		err = s.findAll(ctx, rt, r)
	}
	if err != nil {
		return nil, err
	}
	for _, part := range []struct {
		key  string
		find func(context.Context) error
	}{
		{"degenerate", r.findDegeneracy}, {"stable", r.findStable}, {"dominated", r.findDominated},
		{"minimax", r.findMinimax}, {"correlated", r.findCorrelated},
	} {
		// A part that is past its limit does not cost the user the others.
		if err := part.find(ctx); input.IsBad(err) {
			r.notComputed[part.key] = err.Error()
		} else if err != nil {
			return nil, err
		}
		if s.One {
			rt.Monitor.Advance(1)
		}
	}
	r.pareto = paretoOptimal(g)
	rt.Monitor.End(0, "")
	return r, ctx.Err()
}

func (r *solution) findOne(ctx context.Context, m experiment.Monitor) error {
	m.Begin(0, "questions answered")
	e, err := equilibrium.One(ctx, r.game)
	r.equilibria = []equilibrium.Equilibrium{e}
	m.Advance(1)
	return err
}

func (s *Solving) findAll(ctx context.Context, rt experiment.Runtime, r *solution) (err error) {
	threads := min(int64(max(1, rt.Threads)), maxEquationBytes/equationBytes(r.game))
	if threads == 0 {
		return input.Errorf("the game is too large to list its equilibria: its equations could pass the limit of %d MiB; --one finds one of them", maxEquationBytes>>20)
	}
	most := int64(maxListedProbabilities / (moveCount(r.game, game.Row) + moveCount(r.game, game.Column)))
	tooMany := input.Errorf("the game has over %d extreme equilibria, which is the limit for its size; --one finds one of them", most)
	if s.PastLimit != nil && s.Limit < most {
		most, tooMany = s.Limit, s.PastLimit
	}
	search, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var reported int64
	rt.Monitor.Begin(0, "vertices searched")
	r.equilibria, err = equilibrium.All(search, r.game, equilibrium.Options{Threads: int(threads), Progress: func(bases, found int64) {
		rt.Monitor.Advance(bases - reported)
		reported = bases
		if found > most {
			stop(tooMany)
		}
	}})
	if errors.Is(context.Cause(search), tooMany) {
		return tooMany
	}
	r.complete, r.shape = true, shapeOf(r.equilibria)
	return err
}

// moveCount counts a role's pairs of a type and an action.
func moveCount(g *game.Game, role game.Role) int { return g.NumTypes(role) * g.NumActions(role) }

// equationBytes estimates the most that one thread's equations can take up.
// Their coefficients are determinants, as large as the smaller player.
func equationBytes(g *game.Game) int64 {
	size, largest := 0, 0
	for role := range game.Role(2) {
		var probabilities []*big.Rat
		for t := range g.NumTypes(role) {
			probabilities = append(probabilities, g.TypeProbability(role, t))
		}
		for _, weight := range num.Whole(probabilities) {
			size = max(size, weight.BitLen())
		}
		for i := range g.NumOutcomes() {
			p := g.Payoff(role, g.Outcome(i))
			largest = max(largest, p.Num().BitLen()-p.Denom().BitLen())
		}
	}
	rows, columns := moveCount(g, game.Row), moveCount(g, game.Column)
	order := min(rows, columns)
	size += largest + g.Denominator().BitLen() + bits.Len(uint(order))/2
	return int64(rows+g.NumTypes(game.Column)) * int64(columns+g.NumTypes(game.Row)) * int64(8+order*size/8)
}

func (r *solution) findDegeneracy(ctx context.Context) error {
	if r.complete && !r.shape.isolated {
		r.degenerate = new(true)
		return nil
	}
	if moveCount(r.game, game.Row)+moveCount(r.game, game.Column) > maxMovesForDegeneracy {
		return input.Errorf("the players have over %d actions between them", maxMovesForDegeneracy)
	}
	degenerate, err := equilibrium.Degenerate(ctx, r.game)
	r.degenerate = &degenerate
	return err
}

func (r *solution) findStable(ctx context.Context) (err error) {
	if !r.game.Symmetric() {
		return nil
	}
	stable := make([]bool, len(r.equilibria))
	for i, e := range r.equilibria {
		if stable[i], err = equilibrium.Stable(ctx, r.game, e); err != nil {
			return err
		}
	}
	r.stable = stable
	return nil
}

func (r *solution) findDominated(ctx context.Context) (err error) {
	r.dominated, err = equilibrium.Dominated(ctx, r.game)
	return err
}

func (r *solution) findMinimax(ctx context.Context) (err error) {
	for role := range game.Role(2) {
		if r.minimax[role].value, r.minimax[role].strategy, err = equilibrium.Minimax(ctx, r.game, role); err != nil {
			return err
		}
	}
	return nil
}

func (r *solution) findCorrelated(ctx context.Context) (err error) {
	if r.strategic, err = r.game.StrategicForm(); err == nil {
		r.correlated, err = equilibrium.Correlated(ctx, r.strategic)
	}
	return err
}

// paretoOptimal returns the outcomes on which no other with the same types
// improves for one player at no cost to the other. For each pair of types they
// are in order of the row's payoff, highest first.
func paretoOptimal(g *game.Game) (optimal []game.Outcome) {
	type cell struct {
		index       int
		row, column *big.Int
	}
	cells, unit := make([]cell, g.NumActions(game.Row)*g.NumActions(game.Column)), g.Denominator()
	for first := 0; first < g.NumOutcomes(); first += len(cells) {
		for i := range cells {
			o := g.Outcome(first + i)
			cells[i] = cell{first + i, num.Scale(g.Payoff(game.Row, o), unit), num.Scale(g.Payoff(game.Column, o), unit)}
		}
		slices.SortFunc(cells, func(a, b cell) int { return cmp.Or(b.row.Cmp(a.row), b.column.Cmp(a.column), a.index-b.index) })
		last := cells[0]
		for _, c := range cells {
			if order := c.column.Cmp(last.column); order > 0 || order == 0 && c.row.Cmp(last.row) == 0 {
				optimal, last = append(optimal, g.Outcome(c.index)), c
			}
		}
	}
	return optimal
}
