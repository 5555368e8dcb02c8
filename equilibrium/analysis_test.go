package equilibrium_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/agon/agon/equilibrium"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/testutil"
)

// symmetricGame takes the row's payoffs.
func symmetricGame(payoffs ...[]int64) *game.Game {
	return newGame(player(len(payoffs)), player(len(payoffs)), func(o game.Outcome) (*big.Rat, *big.Rat) {
		return whole(payoffs[o.Actions[0]][o.Actions[1]]), whole(payoffs[o.Actions[1]][o.Actions[0]])
	})
}

func minus(a, b *big.Rat) *big.Rat { return new(big.Rat).Sub(a, b) }

func unit(n, i int) []*big.Rat {
	v := zeros(n)
	v[i].SetInt64(1)
	return v
}

// plainBest returns the most that an objective reaches over the probability
// vectors whose products with all the rows are non-negative, or nil if there
// are none. It tries every vertex.
func plainBest(objective []*big.Rat, rows [][]*big.Rat) (best *big.Rat) {
	n := len(objective)
	var inequalities [][]*big.Rat
	for _, row := range rows {
		inequalities = append(inequalities, append(slices.Clip(row), whole(0)))
	}
	for i := range n {
		inequalities = append(inequalities, unit(n+1, i))
	}
	for _, p := range corners([][]*big.Rat{slices.Repeat([]*big.Rat{whole(1)}, n+1)}, inequalities) {
		if best == nil || dot(p, objective).Cmp(best) > 0 {
			best = dot(p, objective)
		}
	}
	return best
}

func meets(p []*big.Rat, rows [][]*big.Rat) bool {
	return !slices.ContainsFunc(rows, func(row []*big.Rat) bool { return dot(p, row).Sign() < 0 })
}

func checkMix(t *testing.T, mix []*big.Rat) {
	t.Helper()
	if dot(mix, slices.Repeat([]*big.Rat{whole(1)}, len(mix))).Cmp(whole(1)) != 0 || slices.MinFunc(mix, (*big.Rat).Cmp).Sign() < 0 {
		t.Fatalf("%v are not probabilities", mix)
	}
}

// plans lists a role's pure strategies.
func plans(g *game.Game, role game.Role) []strategy {
	all := []strategy{nil}
	for range g.NumTypes(role) {
		var longer []strategy
		for _, plan := range all {
			for a := range g.NumActions(role) {
				longer = append(longer, append(slices.Clip(plan), unit(g.NumActions(role), a)))
			}
		}
		all = longer
	}
	return all
}

// The strategy proves the value no higher than the truth. The opponent's in the
// zero-sum game proves it no lower.
func TestMinimaxIsProvedFromBothSides(t *testing.T) {
	for seed := range uint64(60) {
		g, role := degenerateGame(seed, 6, 7), game.Role(seed%2)
		zeroSum := newGame(g.Player(game.Row), g.Player(game.Column), func(o game.Outcome) (*big.Rat, *big.Rat) {
			var p [2]*big.Rat
			p[role], p[role.Other()] = g.Payoff(role, o), minus(whole(0), g.Payoff(role, o))
			return p[0], p[1]
		})
		value, secure, err := equilibrium.Minimax(t.Context(), g, role)
		_, punish, otherErr := equilibrium.Minimax(t.Context(), zeroSum, role.Other())
		var both [2]strategy
		both[role], both[role.Other()] = secure, punish
		if err != nil || otherErr != nil {
			t.Fatal(err, otherErr)
		}
		if payoffs(g, both)[role].Cmp(value) != 0 {
			t.Fatalf("seed %d: the value is %v", seed, value)
		}
		for r := range game.Role(2) {
			for _, mix := range both[r] {
				checkMix(t, mix)
			}
			for _, plan := range plans(g, r) {
				changed := both
				changed[r] = plan
				if payoffs(zeroSum, changed)[r].Cmp(payoffs(zeroSum, both)[r]) > 0 {
					t.Fatalf("seed %d: %v does better with %v", seed, r, plan)
				}
			}
		}
	}
}

func TestDominatedMatchesItsPlainTwin(t *testing.T) {
	mixed := map[bool]int{}
	for seed := range uint64(120) {
		g := degenerateGame(seed, 4, 4)
		if seed == 0 {
			g = symmetricGame([]int64{2, 0, 1}, []int64{0, 2, 0}, []int64{1, 1, 0}) // only an even mix dominates, weakly
		} else if seed >= 30 {
			g = randomGame(seed, player(3), []game.Player{player(2), player(2, 1, 2)}[seed%2], 7)
		}
		found := testutil.Must(equilibrium.Dominated(t.Context(), g))
		for role := range game.Role(2) {
			for _, typ := range possibleTypes(g, role) {
				for a := range g.NumActions(role) {
					gains, totals := switchingGains(g, role, typ, a)
					if plainBest(totals, gains).Sign() == 0 {
						continue
					}
					if len(found) == 0 || found[0].Role != role || found[0].Type != typ || found[0].Action != a {
						t.Fatalf("seed %d: %v's type %d has the dominated action %d, but next is %v", seed, role, typ, a, found)
					}
					d := found[0]
					checkMix(t, d.By)
					// Some mix gains everywhere just when no one plan ties with all that never lose.
					strict := !slices.ContainsFunc(gains, func(row []*big.Rat) bool { return plainBest(row, gains).Sign() == 0 })
					ties := slices.ContainsFunc(gains, func(row []*big.Rat) bool { return dot(d.By, row).Sign() == 0 })
					if d.Strict != strict || ties == strict || !meets(d.By, gains) || dot(d.By, totals).Sign() <= 0 {
						t.Fatalf("seed %d: got %v", seed, d)
					}
					found = found[1:]
					if !slices.MaxFunc(d.By, (*big.Rat).Cmp).IsInt() {
						mixed[strict]++
					}
				}
			}
		}
		if len(found) > 0 {
			t.Fatalf("seed %d: %v are not dominated", seed, found)
		}
	}
	if len(mixed) < 2 {
		t.Errorf("the games did not need both kinds of mixed dominator: %v", mixed)
	}
}

// switchingGains returns what each action gains over one, against each plan and over them all.
func switchingGains(g *game.Game, role game.Role, typ, action int) (gains [][]*big.Rat, totals []*big.Rat) {
	totals = zeros(g.NumActions(role))
	for _, plan := range plans(g, role.Other()) {
		values := actionValues(g, role, typ, plan)
		row := make([]*big.Rat, len(values))
		for b, v := range values {
			row[b] = minus(v, values[action])
			totals[b].Add(totals[b], row[b])
		}
		gains = append(gains, row)
	}
	return gains, totals
}

// correlatedProgram returns each outcome's total, and what each advice gains over each disobedience.
func correlatedProgram(g *game.Game) (totals []*big.Rat, rows [][]*big.Rat) {
	for i := range g.NumOutcomes() {
		totals = append(totals, new(big.Rat).Add(g.Payoff(game.Row, g.Outcome(i)), g.Payoff(game.Column, g.Outcome(i))))
	}
	for role := range game.Role(2) {
		for told := range g.NumActions(role) {
			for other := range g.NumActions(role) {
				row := zeros(len(totals))
				for b := range g.NumActions(role.Other()) {
					o := outcome(role, 0, told, 0, b)
					row[g.Index(o)] = minus(g.Payoff(role, o), g.Payoff(role, outcome(role, 0, other, 0, b)))
				}
				if other != told {
					rows = append(rows, row)
				}
			}
		}
	}
	return totals, rows
}

func TestCorrelatedMatchesItsPlainTwin(t *testing.T) {
	for seed := range uint64(40) {
		size := [2]int{2, 2}
		switch {
		case seed < 2:
			size = [2]int{2, 3}
		case seed >= 30:
			size = [2]int{5, 6} // too large for the twin
		}
		g := randomGame(seed, player(size[0]), player(size[1]), []int64{3, 10, 1e18}[seed%3])
		p := testutil.Must(equilibrium.Correlated(t.Context(), g))
		totals, rows := correlatedProgram(g)
		checkMix(t, p)
		if !meets(p, rows) || seed < 30 && dot(p, totals).Cmp(plainBest(totals, rows)) != 0 {
			t.Fatalf("seed %d: got %v", seed, p)
		}
		for _, e := range all(t, g, 1) {
			if minus(dot(p, totals), e.Payoffs[0]).Cmp(e.Payoffs[1]) < 0 {
				t.Fatalf("seed %d: %s has a higher total", seed, text(e))
			}
		}
	}
}

func TestCorrelatedTextbookCases(t *testing.T) {
	for want, g := range map[string]*game.Game{
		"[1/2 1/4 1/4 0/1]":                     symmetricGame([]int64{6, 2}, []int64{7, 0}),                            // Aumann's chicken
		"[1/9 1/9 1/9 1/9 1/9 1/9 1/9 1/9 1/9]": symmetricGame([]int64{0, -1, 1}, []int64{1, 0, -1}, []int64{-1, 1, 0}), // zero-sum
	} {
		if got := fmt.Sprint(testutil.Must(equilibrium.Correlated(t.Context(), g))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if _, err := equilibrium.Correlated(t.Context(), bos(2, 1)); !input.IsBad(err) {
		t.Errorf("with types: %v", err)
	}
}

// plainStable looks for a best reply y, other than x, that does as well against
// itself as x does against it. If there is one, then one is the only stationary
// point of that difference on some face, so it tries every face. It is for games without types.
func plainStable(g *game.Game, x []*big.Rat) bool {
	n := len(x)
	against := func(y []*big.Rat) []*big.Rat { return actionValues(g, game.Row, 0, strategy{y}) }
	var pays [][]*big.Rat // by the opponent's action
	for b := range n {
		pays = append(pays, against(unit(n, b)))
	}
	for face := 1; face < 1<<n; face++ {
		equations := [][]*big.Rat{append(slices.Repeat([]*big.Rat{whole(1)}, n), whole(0), whole(1))}
		for a := range n {
			row := unit(n+2, a)
			if face>>a&1 == 1 {
				for b := range n {
					row[b].Add(pays[a][b], pays[b][a])
				}
				row[n], row[n+1] = whole(1), dot(x, pays[a])
			}
			equations = append(equations, row)
		}
		y := solve(equations)
		if y == nil {
			continue
		}
		y = y[:n]
		if slices.MinFunc(y, (*big.Rat).Cmp).Sign() >= 0 && slices.CompareFunc(x, y, (*big.Rat).Cmp) != 0 &&
			dot(y, against(x)).Cmp(dot(x, against(x))) == 0 && dot(y, against(y)).Cmp(dot(x, against(y))) >= 0 {
			return false
		}
	}
	return true
}

func TestStableMatchesItsPlainTwin(t *testing.T) {
	answers := map[bool]int{}
	for seed := range uint64(150) {
		// Everything ties against the first actions, so the second condition always decides.
		r, n, used := rand.New(rand.NewPCG(seed, 2)), 3+int(seed%3), 1+int(seed%2)
		rows, x := make([][]int64, n), zeros(n)
		for a := range rows {
			for range n {
				rows[a] = append(rows[a], r.Int64N(4)-1)
			}
			rows[a][a] -= 2
			rows[a][0] = 0
			if used == 2 {
				rows[a][0] = -rows[a][1]
			}
		}
		for a := range used {
			x[a].SetFrac64(1, int64(used))
		}
		g := symmetricGame(rows...)
		got := testutil.Must(equilibrium.Stable(t.Context(), g, equilibrium.Equilibrium{Strategies: [2]strategy{{x}, {x}}}))
		answers[got]++
		if got != plainStable(g, x) {
			t.Fatalf("got %v for %v in %v", got, x, rows)
		}
	}
	if min(answers[true], answers[false]) < 15 {
		t.Errorf("the games are one-sided: %v", answers)
	}
}

func TestStableTextbookCases(t *testing.T) {
	// Hawk and dove, for a prize of 2 and a cost of 8 among the same type, and nothing otherwise.
	clans := symmetrized(newGame(player(2, 1, 2), player(2, 1, 2), func(o game.Outcome) (*big.Rat, *big.Rat) {
		if o.Types[0] != o.Types[1] {
			return whole(0), whole(0)
		}
		return whole([2][2]int64{{-3, 2}, {0, 1}}[o.Actions[0]][o.Actions[1]]), whole(0)
	}))
	// Types that change nothing let mutants play the same on average.
	labels := symmetrized(newGame(player(2, 1, 2), player(2, 1, 2), func(o game.Outcome) (*big.Rat, *big.Rat) {
		return whole([2][2]int64{{-3, 2}, {0, 1}}[o.Actions[0]][o.Actions[1]]), whole(0)
	}))
	for _, c := range []struct {
		name string
		game *game.Game
		want string
	}{
		{"hawk and dove", symmetricGame([]int64{-3, 2}, []int64{0, 1}), "[[[1/4 3/4]]]"},
		{"stag hunt", symmetricGame([]int64{4, 0}, []int64{3, 3}), "[[[1/1 0/1]] [[0/1 1/1]]]"},
		{"rock, paper, scissors", symmetricGame([]int64{0, -1, 1}, []int64{1, 0, -1}, []int64{-1, 1, 0}), "[]"},
		{"wins count double", symmetricGame([]int64{0, -1, 2}, []int64{2, 0, -1}, []int64{-1, 2, 0}), "[[[1/3 1/3 1/3]]]"},
		{"copositive but not definite", symmetricGame([]int64{0, 0, 0}, []int64{0, -1, -5}, []int64{0, -5, -1}), "[[[1/1 0/1 0/1]]]"},
		{"only a mixed mutant invades", symmetricGame([]int64{0, 0, 0}, []int64{0, -1, 1}, []int64{0, 1, -1}), "[]"},
		{"clans", clans, "[[[1/4 3/4] [1/4 3/4]]]"},
		{"labels", labels, "[]"},
		{"not symmetric", bos(2, 1), "[]"},
	} {
		var stable []strategy
		for _, e := range all(t, c.game, 1) {
			if testutil.Must(equilibrium.Stable(t.Context(), c.game, e)) {
				stable = append(stable, e.Strategies[0])
			}
		}
		if got := fmt.Sprint(stable); got != c.want {
			t.Errorf("%s: got %s", c.name, got)
		}
	}
}

func TestDegenerateMatchesItsPlainTwin(t *testing.T) {
	for seed := range uint64(40) {
		g, want := degenerateGame(seed, 4, 4), false
		if seed%2 == 0 {
			g = randomGame(seed, player(3), player(3), 8)
		}
		for role := range game.Role(2) {
			for _, x := range vertices(g, role) {
				spare := 0
				for _, typ := range possibleTypes(g, role) {
					spare += len(slices.DeleteFunc(slices.Clone(x[typ]), func(p *big.Rat) bool { return p.Sign() == 0 })) - 1
				}
				for _, typ := range possibleTypes(g, role.Other()) {
					values := actionValues(g, role.Other(), typ, x)
					best := slices.MaxFunc(values, (*big.Rat).Cmp)
					spare -= len(slices.DeleteFunc(values, func(v *big.Rat) bool { return v.Cmp(best) < 0 })) - 1
				}
				want = want || spare < 0
			}
		}
		if got := testutil.Must(equilibrium.Degenerate(t.Context(), g)); got != want {
			t.Fatalf("seed %d: got %v", seed, got)
		}
	}
}

func TestAnalysesStop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	g := bos()
	_, dominated := equilibrium.Dominated(ctx, g)
	_, _, minimax := equilibrium.Minimax(ctx, g, game.Row)
	_, correlated := equilibrium.Correlated(ctx, g)
	_, stable := equilibrium.Stable(ctx, g, one(t, g))
	_, degenerate := equilibrium.Degenerate(ctx, g)
	for i, err := range []error{dominated, minimax, correlated, stable, degenerate} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("analysis %d: %v", i, err)
		}
	}
	if _, err := equilibrium.Correlated(t.Context(), randomGame(1, player(3), player(1000), 10)); !input.IsBad(err) {
		t.Errorf("a huge program: %v", err)
	}
}
