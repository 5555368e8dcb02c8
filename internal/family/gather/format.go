// Package gather has the commands that play gather: one [Game], a saved one, and a [TeamTournament].
//
// A tournament is played in settings, each a board and a way to fill its seats. Package tournament
// plays its games, for which this package supplies a schedule (schedule.go) and a [Format].
// A tally sums the games up, and gives each entrant's mean and its effect on mixed teams.
package gather

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/tournament"
)

// What a score can be. Each is followed by its unit if there are several settings.
const (
	turnsMeasure  = "turns a game"
	effectMeasure = "own effect on a team's turns"
)

// nameSeparator is between the names in a lane's label.
const nameSeparator = ", "

// Format is the [tournament.Format] of team tournaments.
type Format struct{}

// Terms makes Format a [tournament.Format].
func (Format) Terms() tournament.Terms {
	return tournament.Terms{
		Family: protocol.Gather, Turn: "turn", Measure: turnsMeasure, LowerIsBetter: true,
		FirstGame:    "gather play %s --n 5 --l 20 --w 20",
		CheckSeats:   checkTeam,
		CheckColumns: slices.Concat(report.Words("board", "seats", "teammates"), report.Numbers("turns")),
	}
}

// HasBuiltin makes Format a [tournament.Format].
func (Format) HasBuiltin(c *catalog.Catalog, spec string) bool { return c.Players.Has(spec) }

// FindInLane makes Format a [tournament.Format].
func (Format) FindInLane(labels []byte, entrants int, name string) (member int, found bool, _ error) {
	// Agent has the lane to itself, Among any teammates. Agents play in mixed teams.
	var l struct{ Agent, Among, Agents string }
	if err := json.Unmarshal(labels, &l); err != nil {
		return 0, false, err
	}
	// There are more names than entrants if some name holds the separator.
	if names := strings.Split(l.Agents, nameSeparator); l.Agents != "" && len(names) == entrants {
		member = slices.Index(names, name)
		return member, member >= 0, nil
	}
	isAmong := func(list string) bool {
		return strings.Contains(nameSeparator+list+nameSeparator, nameSeparator+name+nameSeparator)
	}
	return everyone, name != "" && (name == l.Agent || isAmong(l.Among) || isAmong(l.Agents)), nil
}

// NewBuiltins returns the versions of the catalogue's players.
func NewBuiltins(c *catalog.Catalog, _ string) experiment.Builtins { return builtins{c} }

// builtins tells how the catalogue's players behave.
type builtins struct{ catalog *catalog.Catalog }

func (b builtins) Version(spec string) (int, error) { return b.catalog.Players.Version(spec), nil }

func (builtins) MachineFile(string) []byte { return nil }

// Legend says how to show the family's measures.
func Legend() experiment.Legend {
	return experiment.Legend{
		Subject: "agent", Labels: []string{"n", "l", "w", "teams"}, LowerIsBetter: true,
		SeparateScales: true, // Games take many times longer on one board than on another.
		Titles: map[string]string{
			"mean": "Mean turns a game", "overall_mean": "Turns, in multiples of the reference",
			"effect": "Effect on a mixed team's turns", "overall_effect": "Effect, in multiples of the reference",
		},
		Describe: func(c []report.Cell) string { return boardPhrase(c[0].Text, c[1].Text, c[2].Text, c[3].Text) },
	}
}
