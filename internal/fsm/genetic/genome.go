package genetic

import (
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/agon/agon/internal/fsm"
)

// A genome has all of a search's states, of which some may be unreachable.
type genome struct {
	start         int
	actions, next []int32 // by state, then own type or observation
	// reachable lists the states in the order in which they are found, which
	// is how table numbers them. So key is the same for any renumbering.
	reachable []int
	table     *fsm.Table
	key       string
	fitness   float64
}

func (s *Search) random() *genome {
	g := &genome{actions: make([]int32, s.States*s.Side.NumTypes()), next: make([]int32, s.States*s.sight.Width())}
	for state := range s.States {
		s.scramble(g, state, s.States)
	}
	// Small machines are too rare among large random ones.
	used := 1 + s.Stream.IntN(s.States)
	for state := range used {
		s.scramble(g, state, used)
	}
	return g
}

// scramble gives a state random actions, and transitions to the first few states.
func (s *Search) scramble(g *genome, state, states int) {
	actions, next := s.genes(g, state)
	for i := range actions {
		actions[i] = int32(s.Stream.IntN(s.Side.NumActions()))
	}
	for i := range next {
		next[i] = int32(s.Stream.IntN(states))
	}
}

func (s *Search) genes(g *genome, state int) (actions, next []int32) {
	types, width := s.Side.NumTypes(), s.sight.Width()
	return g.actions[state*types:][:types], g.next[state*width:][:width]
}

func (s *Search) genomeOf(t *fsm.Table) *genome {
	g, rules := s.random(), s.Side.Game()
	g.start = t.Start
	copy(g.actions, t.Choices)
	for state := range t.States {
		_, next := s.genes(g, state)
		for i := range rules.NumOutcomes() {
			p := rules.Outcome(i).Play(s.Side.Role())
			next[s.sight.Observe(p)] = int32(t.After(state, p))
		}
	}
	return g
}

// parent returns the better of two members.
func (s *Search) parent() *genome {
	return s.population[min(s.Stream.IntN(len(s.population)), s.Stream.IntN(len(s.population)))]
}

func (s *Search) newOffspring() *genome {
	if len(s.population) == 0 || s.Stream.IntN(10) == 0 {
		return s.random()
	}
	p := s.parent()
	g := &genome{start: p.start, actions: slices.Clone(p.actions), next: slices.Clone(p.next)}
	if s.Stream.IntN(5) == 0 {
		other := s.parent()
		for state := range s.States {
			if s.Stream.IntN(2) == 0 {
				s.copyState(g, state, other, state)
			}
		}
	}
	active := slices.Clone(p.reachable)
	for {
		active = s.mutate(g, active)
		if s.Stream.IntN(2) == 0 {
			return g
		}
	}
}

func (s *Search) copyState(g *genome, to int, from *genome, state int) {
	actions, next := s.genes(g, to)
	fromActions, fromNext := s.genes(from, state)
	copy(actions, fromActions)
	copy(next, fromNext)
}

// mutate changes one thing about one of the active states, and returns those that are active then.
func (s *Search) mutate(g *genome, active []int) []int {
	r := s.Stream
	actions, next := s.genes(g, active[r.IntN(len(active))])
	target, entry := r.IntN(s.States), &next[r.IntN(len(next))]
	switch kind := r.IntN(12); {
	case kind < 3:
		actions[r.IntN(len(actions))] = int32(r.IntN(s.Side.NumActions()))
		return active
	case kind == 3:
		g.start = target
	case kind == 4:
		for i := range next {
			next[i] = int32(target)
		}
	case kind < 8 && !slices.Contains(active, target):
		// Splitting a state changes nothing, and lets one half then change alone.
		s.copyState(g, target, g, int(*entry))
		*entry = int32(target)
		s.mutate(g, []int{target})
	default:
		*entry = int32(target)
	}
	return append(active, target)
}

// decode makes a genome's table and key.
func (s *Search) decode(g *genome) {
	t := &fsm.Table{Side: s.Side, Sight: s.sight}
	numbers := make([]int32, s.States) // from 1
	g.reachable, numbers[g.start] = []int{g.start}, 1
	for i := 0; i < len(g.reachable); i++ {
		actions, next := s.genes(g, g.reachable[i])
		t.States, t.Choices = append(t.States, "s"+strconv.Itoa(i)), append(t.Choices, actions...)
		for _, to := range next {
			if numbers[to] == 0 {
				g.reachable = append(g.reachable, int(to))
				numbers[to] = int32(len(g.reachable))
			}
			t.Next = append(t.Next, numbers[to]-1)
		}
	}
	var key []byte
	for _, gene := range slices.Concat(t.Choices, t.Next) {
		key = binary.AppendUvarint(key, uint64(gene))
	}
	g.table, g.key = t, string(key)
}
