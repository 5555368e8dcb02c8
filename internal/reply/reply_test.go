package reply

import (
	"math/big"
	"testing"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/automaton"
	"github.com/agon/agon/internal/tabletest"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated/machine"
)

func gain(p Problem, own, theirs *big.Rat) *big.Rat {
	if p.Margin {
		return new(big.Rat).Sub(own, theirs)
	}
	return own
}

// optimum is backward induction in fractions, straight from the rules.
func optimum(p Problem) *big.Rat {
	g := p.Opponent.Side.Game()
	later := make([]big.Rat, len(p.Opponent.States))
	for range p.Rounds {
		now := make([]big.Rat, len(later))
		for state := range now {
			for ownType := range g.NumTypes(p.Role) {
				var best *big.Rat
				for chosen := range g.NumActions(p.Role) {
					value := new(big.Rat)
					for i := range g.NumOutcomes() {
						if o := g.Outcome(i); o.Types[p.Role] == ownType {
							theirs := o.Play(p.Role.Other())
							chance := tabletest.Product(tabletest.Moves(p.Opponent, state, theirs, p.Noise), tabletest.Plays(o.Actions[p.Role], chosen, g.NumActions(p.Role), p.Noise))
							worth := gain(p, g.Payoff(p.Role, o), g.Payoff(p.Role.Other(), o))
							value.Add(value, tabletest.Product(chance, worth.Add(worth, &later[p.Opponent.After(state, theirs)])))
						}
					}
					if best == nil || value.Cmp(best) > 0 {
						best = value
					}
				}
				now[state].Add(&now[state], tabletest.Product(best, g.TypeProbability(p.Role, ownType)))
			}
		}
		later = now
	}
	return &later[p.Opponent.Start]
}

// scoreOfFile writes a reply, reads it back, and returns what that expects.
func scoreOfFile(t *testing.T, p Problem, table *automaton.Table) *big.Rat {
	m, err := machine.Parse("reply.yaml", automaton.File("", "", table))
	if err != nil {
		t.Fatal(err)
	}
	fresh, err := m.Prepare(t.Context(), table.Side)
	if err != nil {
		t.Fatal(err)
	}
	var tables [2]*automaton.Table
	tables[p.Role], tables[p.Role.Other()] = automaton.TableOf(fresh()), p.Opponent
	totals := tabletest.Totals(tables[game.Row], tables[game.Column], p.Rounds, p.Noise)
	return gain(p, totals[p.Role], totals[p.Role.Other()])
}

func TestRepliesScoreTheOptimum(t *testing.T) {
	searched, shrunk := 0, 0
	for trial := range uint64(200) {
		s := random.NewSeed(trial).Stream()
		g, role := tabletest.Game(s), game.Role(s.IntN(2))
		p := Problem{Opponent: tabletest.Table(s, g.Side(role.Other())), Role: role, Rounds: 1 + s.IntN(6), Noise: tabletest.Noise(s), Margin: s.IntN(2) == 0}
		m, _ := newProcess(p)
		solved, _ := m.solve(t.Context(), p.Rounds)
		want := optimum(p)
		if solved.value.Cmp(want) != 0 {
			t.Fatalf("trial %d: the optimum is %v, want %v", trial, solved.value, want)
		}
		merged, _ := solved.smallest(t.Context(), 0, 1)
		found, proven := solved.smallest(t.Context(), searchStates, 1000)
		for _, table := range []*automaton.Table{merged, found} {
			if got := scoreOfFile(t, p, table); got.Cmp(want) != 0 {
				t.Fatalf("trial %d: the reply scores %v, want %v", trial, got, want)
			}
		}
		if len(found.States) > len(merged.States) {
			t.Fatalf("trial %d: the search found %d states, and merging %d", trial, len(found.States), len(merged.States))
		}
		if proven && len(found.States) > 1 {
			searched++
		}
		if len(merged.States) < p.Rounds {
			shrunk++
		}
	}
	if searched < 20 || shrunk < 100 {
		t.Errorf("only %d searches and %d merges were put to the test", searched, shrunk)
	}
}

func TestAMatchTooLongToSolveSaysSo(t *testing.T) {
	s := random.NewSeed(3).Stream()
	g := tabletest.Game(s)
	m, _ := newProcess(Problem{Opponent: tabletest.Table(s, g.Side(game.Column)), Noise: big.NewRat(1, 100)})
	if horizon := m.longestHorizon(maxWork); horizon < 1000 || horizon > 1_000_000 {
		t.Errorf("the longest horizon is %d", horizon)
	}
	r, err := best(t.Context(), Problem{Opponent: tabletest.Table(s, g.Side(game.Column)), Rounds: 1e8, Noise: big.NewRat(1, 100)}, 4, 1000)
	if err != nil || r.Optimal || r.Optimum != nil || r.Table != r.Steady {
		t.Errorf("got %+v, %v", r, err)
	}
}
