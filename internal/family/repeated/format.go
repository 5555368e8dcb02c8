// Package repeated has the commands that play a two-player game many times: one [Match], and a [RoundRobin].
//
// A round robin is played by package tournament, for which this package supplies a schedule (schedule.go)
// and a [Format]. Its matches are summed up on a scoreboard, which gives the standings. The same
// scoreboard gives the [PayoffMatrix] that populations and lattices of agents start from.
package repeated

import (
	"encoding/json"
	"slices"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/tournament"
)

// payoffMeasure says what an agent's score is.
const payoffMeasure = "payoff a round"

// Format is the [tournament.Format] of round robins.
type Format struct{}

// Terms makes Format a [tournament.Format].
func (Format) Terms() tournament.Terms {
	return tournament.Terms{
		Family: protocol.Repeated, TakesGame: true, Turn: "round", Measure: payoffMeasure,
		FirstGame:    "repeated play bos %s reluctant",
		CheckSeats:   2,
		CheckColumns: slices.Concat(report.Words("game", "role", "opponent"), report.Numbers("score", "theirs")),
	}
}

// HasBuiltin makes Format a [tournament.Format].
func (Format) HasBuiltin(c *catalog.Catalog, spec string) bool { return c.Agents.Has(spec) }

// FindInLane makes Format a [tournament.Format].
func (Format) FindInLane(labels []byte, _ int, name string) (member int, found bool, _ error) {
	var seating struct{ Row, Column string }
	err := json.Unmarshal(labels, &seating)
	return -1, name != "" && (name == seating.Row || name == seating.Column), err
}

// Legend says how to show the family's measures.
func Legend() experiment.Legend {
	return experiment.Legend{
		Subject: "agent",
		Titles:  map[string]string{"payoff": payoffTitle, "scores_0": "The first agent's score", "scores_1": "The second agent's score"},
	}
}
