package bestreply

import (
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
