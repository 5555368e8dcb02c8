package repeated

import (
	"github.com/agon/agon/game"
	"github.com/agon/agon/random"
)

// A Relay keeps the view of an agent whose match is played elsewhere, from that match's reports.
type Relay struct {
	view    View
	history history
}

// NewRelay returns a relay for one side of a new match.
func NewRelay(side game.Side, stream random.Stream) *Relay {
	r := new(Relay)
	r.view = View{Side: side, seat: game.Row, history: &r.history, stream: stream}
	return r
}

// Add takes the report of a round.
func (r *Relay) Add(p game.Play) { r.history.add(p.Outcome(game.Row)) }

// View returns the view for the next round, in which the agent has this type.
func (r *Relay) View(ownType int) *View {
	r.view.ownType = ownType
	return &r.view
}
