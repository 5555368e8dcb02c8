package bestreply

import (
	"math/big"
	"testing"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/fsm/fsmtest"
	"github.com/agon/agon/internal/testutil"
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
							chance := fsmtest.Product(fsmtest.Moves(p.Opponent, state, theirs, p.Noise), fsmtest.Plays(o.Actions[p.Role], chosen, g.NumActions(p.Role), p.Noise))
							worth := gain(p, g.Payoff(p.Role, o), g.Payoff(p.Role.Other(), o))
							value.Add(value, fsmtest.Product(chance, worth.Add(worth, &later[p.Opponent.After(state, theirs)])))
						}
					}
					if best == nil || value.Cmp(best) > 0 {
						best = value
					}
				}
				now[state].Add(&now[state], fsmtest.Product(best, g.TypeProbability(p.Role, ownType)))
			}
		}
		later = now
	}
	return &later[p.Opponent.Start]
}

// scoreOfFile writes a reply, reads it back, and returns what that expects.
func scoreOfFile(t *testing.T, p Problem, table *fsm.Table) *big.Rat {
	m := testutil.Must(machine.Parse("reply.yaml", fsm.File("", "", table)))
	fresh := testutil.Must(m.Prepare(t.Context(), table.Side))
	var tables [2]*fsm.Table
	tables[p.Role], tables[p.Role.Other()] = fsm.TableOf(fresh()), p.Opponent
	totals := fsmtest.Totals(tables[game.Row], tables[game.Column], p.Rounds, p.Noise)
	return gain(p, totals[p.Role], totals[p.Role.Other()])
}

func TestRepliesScoreTheOptimum(t *testing.T) {
	searched, shrunk := 0, 0
	for trial := range uint64(200) {
		s := random.NewSeed(trial).Stream()
		g, role := fsmtest.Game(s), game.Role(s.IntN(2))
		p := Problem{Opponent: fsmtest.Table(s, g.Side(role.Other())), Role: role, Rounds: 1 + s.IntN(6), Noise: fsmtest.Noise(s), Margin: s.IntN(2) == 0}
		m, _ := newProcess(p)
		solved, _ := m.solve(t.Context(), p.Rounds)
		want := optimum(p)
		if solved.value.Cmp(want) != 0 {
			t.Fatalf("trial %d: the optimum is %v, want %v", trial, solved.value, want)
		}
		merged, _ := solved.smallest(t.Context(), 0, 1)
		found, proven := solved.smallest(t.Context(), searchStates, 1000)
		for _, table := range []*fsm.Table{merged, found} {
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
	g := fsmtest.Game(s)
	m, _ := newProcess(Problem{Opponent: fsmtest.Table(s, g.Side(game.Column)), Noise: big.NewRat(1, 100)})
	if horizon := m.longestHorizon(maxWork); horizon < 1000 || horizon > 1_000_000 {
		t.Errorf("the longest horizon is %d", horizon)
	}
	r, err := best(t.Context(), Problem{Opponent: fsmtest.Table(s, g.Side(game.Column)), Rounds: 1e8, Noise: big.NewRat(1, 100)}, 4, 1000)
	if err != nil || r.Optimal || r.Optimum != nil || r.Table != r.Steady {
		t.Errorf("got %+v, %v", r, err)
	}
}
