package fsm

import "github.com/agon/agon/game"

// The parts of a round's outcome that a machine can look at.
const (
	OwnAction = iota
	OpponentAction
	OwnType
	OpponentType
	Parts
)

// A Sight numbers the observations that a machine can tell apart. Leaving out
// the parts that it never looks at keeps its table small in a large game.
type Sight struct {
	sizes   [Parts]int
	strides [Parts]int // 0 for a part that is left out
	width   int
}

// NewSight returns the sight of a machine that looks at these parts.
func NewSight(side game.Side, looks [Parts]bool) Sight {
	s := Sight{sizes: [Parts]int{side.NumActions(), side.NumOpponentActions(), side.NumTypes(), side.NumOpponentTypes()}, width: 1}
	for part := Parts - 1; part >= 0; part-- {
		if looks[part] {
			s.strides[part] = s.width
			s.width *= s.sizes[part]
		}
	}
	return s
}

// Width returns the number of observations.
func (s *Sight) Width() int { return s.width }

// Observe returns the number of what the machine sees of a play.
func (s *Sight) Observe(p game.Play) int {
	return p.Action*s.strides[OwnAction] + p.OpponentAction*s.strides[OpponentAction] +
		p.Type*s.strides[OwnType] + p.OpponentType*s.strides[OpponentType]
}

// A Pattern gives a value for each part of an outcome, or Any.
type Pattern [Parts]int

// Any matches every value.
const Any = -1

// Each calls f with each observation that matches a pattern.
func (s *Sight) Each(p Pattern, f func(observation int)) { s.each(p, 0, 0, f) }

func (s *Sight) each(p Pattern, part, observation int, f func(int)) {
	switch {
	case part == Parts:
		f(observation)
	case p[part] != Any || s.strides[part] == 0:
		s.each(p, part+1, observation+p[part]*s.strides[part], f)
	default:
		for value := range s.sizes[part] {
			s.each(p, part+1, observation+value*s.strides[part], f)
		}
	}
}

// Names returns, for each part, the names of its values.
func Names(side game.Side) [Parts][]string {
	me, opponent := side.Me(), side.Opponent()
	return [Parts][]string{me.Actions, opponent.Actions, me.TypeNames(), opponent.TypeNames()}
}

// Describe words an observation with the keys of a machine file. It returns ""
// for a machine that looks at nothing.
func (s *Sight) Describe(names [Parts][]string, observation int) string {
	p := Pattern{Any, Any, Any, Any}
	for part, stride := range s.strides {
		if stride > 0 {
			p[part] = observation / stride % s.sizes[part]
		}
	}
	return p.Words(names)
}
