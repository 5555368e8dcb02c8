// Package repeated has the commands that play a two-player game many times: one [Match], and a [RoundRobin].
//
// A round robin is played by package tournament, for which this package supplies a schedule (schedule.go)
// and a [Format]. Its matches are summed up on a scoreboard, which gives the standings. The same
// scoreboard gives the [PayoffMatrix] that populations and lattices of agents start from.
package repeated

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/repeated/machine"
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

// builtins tells how the catalogue's agents behave in one game.
type builtins struct {
	catalog *catalog.Catalog
	// findGame reads the agents' game when it is first needed.
	findGame func() (*game.Game, error)
}

// NewBuiltins takes the experiment's game as its argument or its setting names it.
func NewBuiltins(c *catalog.Catalog, gameSpec string) experiment.Builtins {
	// Only a lattice's agents can have no game named, and they then play ipd.
	gameSpec = cmp.Or(strings.TrimSpace(gameSpec), "ipd")
	return &builtins{c, sync.OnceValues(func() (*game.Game, error) { return experiment.FindGame(c, gameSpec) })}
}

// Version returns the version of an entrant's behaviour. It is 1 for one that is not in the catalogue.
func (b *builtins) Version(spec string) (int, error) {
	if !b.catalog.Agents.Has(spec) {
		return 1, nil
	}
	strategy, err := b.catalog.Agents.Get(spec)
	if err != nil {
		return 0, err
	}
	version := b.catalog.Agents.Version(spec)
	// A strategy's behaviour may have changed in only some games.
	byGame, ok := strategy.(interface{ VersionIn(*game.Game) int })
	if !ok {
		return version, nil
	}
	g, err := b.findGame()
	if err != nil {
		return 0, err
	}
	return max(version, byGame.VersionIn(g)), nil
}

// MachineFile returns the file of the machine that a built-in agent plays as, or nil if it has none.
func (b *builtins) MachineFile(spec string) []byte {
	strategy, err := b.catalog.Agents.Get(spec)
	maker, ok := strategy.(machine.Maker)
	if err != nil || !ok {
		return nil
	}
	g, err := b.findGame()
	if err != nil {
		return nil
	}
	m, err := maker.MachineFor(g)
	if err != nil {
		return nil
	}
	return m.Source()
}
