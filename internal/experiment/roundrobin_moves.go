package experiment

import (
	"github.com/agon/agon/fault"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/tournament/moves"
	"github.com/agon/agon/repeated"
)

// A scribe keeps a match's moves.
type scribe struct {
	*moves.Writer
	// own counts the rounds in which each agent chose for itself.
	own [2]int
}

func newScribe(g *game.Game) *scribe {
	return &scribe{Writer: moves.NewWriter(2, max(g.NumActions(game.Row), g.NumActions(game.Column)))}
}

func (s *scribe) add(round repeated.Round) {
	for role, action := range round.Chosen {
		s.Add(action)
		if !round.StandIn[role] {
			s.own[role]++
		}
	}
}

func (s *scribe) finish(faults [2]*fault.Error) []byte {
	var kept []moves.Fault
	for role, f := range faults {
		if f != nil {
			kept = append(kept, moves.Fault{Seat: role, After: s.own[role], Error: *f})
		}
	}
	return s.Finish(kept...)
}
