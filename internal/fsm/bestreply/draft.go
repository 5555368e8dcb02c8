package bestreply

import (
	"context"
	"fmt"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
)

// open marks an action or transition that never comes up, and so may be anything.
const open = -1

// A draft is a machine with open entries. It starts in state 0.
type draft struct {
	types, width  int
	actions, next []int32 // by state, then own type or observation
}

func (m *process) newDraft() *draft { return &draft{types: m.types, width: m.sight.Width()} }

func (d *draft) states() int { return len(d.actions) / d.types }

func (d *draft) addState() int32 {
	for range d.types {
		d.actions = append(d.actions, open)
	}
	for range d.width {
		d.next = append(d.next, open)
	}
	return int32(d.states() - 1)
}

// table fills the open entries so that the machine is as simple to read as it can be.
func (m *process) table(d *draft) *fsm.Table {
	t := &fsm.Table{Side: m.side, Sight: m.sight}
	plays, g := make([]game.Play, d.width), m.side.Game()
	for i := range g.NumOutcomes() {
		p := g.Outcome(i).Play(m.side.Role())
		plays[m.sight.Observe(p)] = p
	}
	sights := m.narrowerSights()
	for state := range d.states() {
		actions := slices.Clone(d.actions[state*d.types:][:d.types])
		fill(actions, max(0, slices.Max(actions)))
		t.States, t.Choices = append(t.States, fmt.Sprint("s", state)), append(t.Choices, actions...)
		for _, sight := range sights {
			if next, ok := generalize(d.next[state*d.width:][:d.width], plays, &sight, int32(state)); ok {
				t.Next = append(t.Next, next...)
				break
			}
		}
	}
	t = t.Minimize()
	for state := range t.States {
		t.States[state] = fmt.Sprint("s", state)
	}
	return t
}

// narrowerSights returns each part of the reply's sight, from none of it to all.
func (m *process) narrowerSights() []fsm.Sight {
	var sights []fsm.Sight
	for subset := range 1 << fsm.Parts {
		var looks [fsm.Parts]bool
		// Among sights of one width, those with the opponent's action come first.
		for bit, part := range []int{fsm.OpponentAction, fsm.OpponentType, fsm.OwnType, fsm.OwnAction} {
			looks[part] = m.looks[part] && subset>>bit&1 == 1
		}
		sights = append(sights, fsm.NewSight(m.side, looks))
	}
	slices.SortStableFunc(sights, func(a, b fsm.Sight) int { return a.Width() - b.Width() })
	return sights
}

// generalize returns transitions that agree with the settled ones and depend
// only on what a sight sees, if there are any. The rest stay in the state.
func generalize(settled []int32, plays []game.Play, sight *fsm.Sight, state int32) ([]int32, bool) {
	bySight := slices.Repeat([]int32{open}, sight.Width())
	for i, to := range settled {
		if seen := &bySight[sight.Observe(plays[i])]; to != open {
			if *seen != open && *seen != to {
				return nil, false
			}
			*seen = to
		}
	}
	fill(bySight, state)
	next := make([]int32, len(settled))
	for i := range next {
		next[i] = bySight[sight.Observe(plays[i])]
	}
	return next, true
}

func fill(entries []int32, value int32) {
	for i, e := range entries {
		if e == open {
			entries[i] = value
		}
	}
}

const (
	maxUnrolled = 1 << 22
	mergeSteps  = 50_000_000
)

// unroll returns the machine that follows a policy by tracking the opponent's
// state, or nil if that is too large. If timed, it counts the rounds too; if
// not, it plays every round as it would the first.
func (s *solution) unroll(choose policy, timed bool) *draft {
	d := s.newDraft()
	found := []situation{{0, int32(s.start), d.addState()}}
	numbers := map[[2]int32]int32{{0, int32(s.start)}: 0}
	for i := 0; i < len(found); i++ {
		x := found[i]
		if timed && len(d.next) > maxUnrolled {
			return nil
		}
		round := x.round
		if timed {
			round++
		}
		for ownType, weight := range s.ofType {
			if weight.Sign() == 0 {
				continue
			}
			action := choose(int(x.round), int(x.opponent), ownType)
			d.actions[i*d.types+ownType] = int32(action)
			if int(round) == s.horizon {
				continue
			}
			s.each(int(x.opponent), ownType, action, func(b branch) bool {
				number, known := numbers[[2]int32{round, b.next}]
				if !known {
					number = d.addState()
					numbers[[2]int32{round, b.next}] = number
					found = append(found, situation{round, b.next, number})
				}
				d.next[i*d.width+int(b.observation)] = number
				return true
			})
		}
	}
	return d
}

// A merger joins states that never need to act differently, in the manner of
// grammar induction: each state in turn is folded into the first earlier one
// that will take it. The fewest states is an NP-hard problem; this is a heuristic.
type merger struct {
	*draft
	parent []int32
	// undo holds the entries of parent and next that an attempt has changed. All were open.
	undo  []*int32
	pairs [][2]int32
	steps int
}

// merge returns a draft that plays the same wherever d is settled. It uses up d.
func (d *draft) merge(ctx context.Context, steps int) *draft {
	m := &merger{draft: d, parent: slices.Repeat([]int32{open}, d.states()), steps: steps}
	var kept []int32
	for state := range int32(d.states()) {
		if m.steps <= 0 || ctx.Err() != nil {
			break
		}
		if m.parent[state] == open && !slices.ContainsFunc(kept, func(earlier int32) bool { return m.fold(earlier, state) }) {
			kept = append(kept, state)
		}
	}
	merged, numbers := &draft{types: d.types, width: d.width}, make([]int32, d.states())
	for state, parent := range m.parent {
		if parent == open {
			numbers[state] = int32(merged.states())
			merged.actions = append(merged.actions, d.actions[state*d.types:][:d.types]...)
			merged.next = append(merged.next, d.next[state*d.width:][:d.width]...)
		}
	}
	for i, to := range merged.next {
		if to != open {
			merged.next[i] = numbers[m.root(to)]
		}
	}
	return merged
}

func (m *merger) root(state int32) int32 {
	for m.parent[state] != open {
		state = m.parent[state]
		m.steps--
	}
	return state
}

// fold joins two states and all that this forces, or changes nothing if two that act differently would be joined.
func (m *merger) fold(a, b int32) bool {
	m.undo = m.undo[:0]
	m.pairs = append(m.pairs[:0], [2]int32{a, b})
	for i := 0; i < len(m.pairs); i++ {
		a, b := m.root(m.pairs[i][0]), m.root(m.pairs[i][1])
		a, b = min(a, b), max(a, b)
		if a == b {
			continue
		}
		m.steps -= m.width
		if m.steps <= 0 || !slices.Equal(m.actions[int(a)*m.types:][:m.types], m.actions[int(b)*m.types:][:m.types]) {
			for _, entry := range m.undo {
				*entry = open
			}
			return false
		}
		m.parent[b] = a
		m.undo = append(m.undo, &m.parent[b])
		for observation, to := range m.next[int(b)*m.width:][:m.width] {
			switch entry := &m.next[int(a)*m.width+observation]; {
			case to == open:
			case *entry == open:
				*entry = to
				m.undo = append(m.undo, entry)
			default:
				m.pairs = append(m.pairs, [2]int32{*entry, to})
			}
		}
	}
	return true
}
