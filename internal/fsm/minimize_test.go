package fsm

import (
	"fmt"
	"math/big"
	"slices"
	"testing"

	"github.com/agon/agon/game"
	"github.com/agon/agon/random"
)

// RedundantTable returns a random machine in which many states are copies of
// others, a few of them with a flaw. It is exported for the tests of File.
func RedundantTable(s *random.Stream) *Table {
	base := randomTable(s, randomGame(s).Side(game.Role(s.IntN(2))))
	n, copies := len(base.States), 1+s.IntN(4)
	t := &Table{Side: base.Side, Start: s.IntN(n * copies), Sight: base.Sight}
	for state := range n * copies {
		t.States = append(t.States, fmt.Sprint("q", state))
		for _, choice := range base.choicesIn(state % n) {
			if choice < 0 {
				choice = t.Choice(base.Mixes[^choice].Probabilities)
			}
			t.Choices = append(t.Choices, choice)
		}
		for _, next := range base.nextFrom(state % n) {
			t.Next = append(t.Next, next+int32(n*s.IntN(copies)))
		}
	}
	for range s.IntN(3) {
		t.Next[s.IntN(len(t.Next))] = int32(s.IntN(n * copies))
	}
	return t
}

// PlayAlike reports whether no history makes two machines choose differently.
func PlayAlike(a, b *Table) bool {
	g, start := a.Side.Game(), [2]int{a.Start, b.Start}
	seen := map[[2]int]bool{start: true}
	for todo := [][2]int{start}; len(todo) > 0; todo = todo[1:] {
		if !slices.Equal(a.DescribeChoices(todo[0][0]), b.DescribeChoices(todo[0][1])) {
			return false
		}
		for outcome := range g.NumOutcomes() {
			p := g.Outcome(outcome).Play(a.Side.Role())
			if next := [2]int{a.After(todo[0][0], p), b.After(todo[0][1], p)}; !seen[next] {
				seen[next], todo = true, append(todo, next)
			}
		}
	}
	return true
}

// plainMinimalSize counts the reachable states that play like no earlier one.
func plainMinimalSize(t *Table) int {
	var distinct []*Table
	for state, reached := range t.Reachable() {
		from := *t
		from.Start = state
		if reached && !slices.ContainsFunc(distinct, func(other *Table) bool { return PlayAlike(&from, other) }) {
			distinct = append(distinct, &from)
		}
	}
	return len(distinct)
}

func TestMinimizeEqualsItsPlainTwin(t *testing.T) {
	merged, narrowed := 0, 0
	for trial := range uint64(400) {
		table := RedundantTable(random.NewSeed(trial).Derive().Stream())
		small := table.Minimize()
		if want := plainMinimalSize(table); len(small.States) != want || !PlayAlike(table, small) {
			t.Fatalf("trial %d: got %d states, want %d that play alike", trial, len(small.States), want)
		}
		if small.States[small.Start] != table.States[table.Start] {
			t.Fatalf("trial %d: the start lost its name", trial)
		}
		if len(small.States) == 1 && small.Sight.Width() > 1 {
			t.Fatalf("trial %d: one state needs no sight", trial)
		}
		merged += min(1, len(table.States)-len(small.States))
		narrowed += min(1, table.Sight.Width()-small.Sight.Width())
	}
	if merged < 100 || narrowed < 30 {
		t.Errorf("the trials merged states only %d times, and narrowed the sight %d times", merged, narrowed)
	}
}

// A counter takes refinement by rounds one round for each state.
func TestMinimizeALongCounter(t *testing.T) {
	const states, period = 100_000, 50_000
	player := game.Player{Actions: []string{"a", "b"}}
	g, _ := game.New(game.Definition{Name: "g", Row: player, Column: player, Payoffs: func(game.Outcome) (_, _ *big.Rat) { return new(big.Rat), new(big.Rat) }})
	side := g.Side(game.Row)
	table := &Table{Side: side, States: make([]string, states), Choices: make([]int32, states), Sight: NewSight(side, [Parts]bool{true, true})}
	table.Choices[0], table.Choices[period] = 1, 1
	for state := range int32(states) {
		table.Next = append(table.Next, state, (state+1)%states, (state+period)%states, (state+1)%states)
	}
	if small := table.Minimize(); len(small.States) != period || small.Sight.Width() != 2 {
		t.Errorf("got %d states and %d observations", len(small.States), small.Sight.Width())
	}
}

func TestCasesHoldInAnyOrder(t *testing.T) {
	for trial := range uint64(200) {
		table := RedundantTable(random.NewSeed(trial).Derive().Stream())
		want := table.nextFrom(table.Start)
		got := slices.Repeat([]int32{Any}, len(want))
		for _, c := range table.Cases(table.Start) {
			table.Sight.Each(c.When, func(o int) {
				if c.Always() && got[o] != Any {
					return
				}
				if got[o] = int32(c.To); got[o] != want[o] {
					t.Fatalf("trial %d: %v is wrong for observation %d", trial, c, o)
				}
			})
		}
		if !slices.Equal(got, want) {
			t.Fatalf("trial %d: got %v, want %v", trial, got, want)
		}
	}
}
