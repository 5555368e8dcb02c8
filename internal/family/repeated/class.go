package repeated

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/machine"
)

// A competition is a round robin in a class. It is a [tournament.Competition].
type competition struct {
	*RoundRobin
	game *game.Game
}

// NewCompetition makes Format a [tournament.Format].
func (Format) NewCompetition() tournament.Competition {
	return &competition{RoundRobin: NewRoundRobin()}
}

func (*competition) Terms() tournament.ClassTerms {
	return tournament.ClassTerms{
		Required: [][2]string{{"game", "bos"}}, Machines: true, Opponents: opponentsSetting,
		CheckRepeats: 1, PracticeRepeats: 5, FinalRepeats: 20,
		Hints: map[string]string{"opponents": "each kind of round has its own; write it as in final: {opponents: 200}"},
	}
}

func (*competition) Builtins(c *catalog.Catalog) (games, entrants tournament.NameList) {
	return &c.Games, &c.Agents
}

func (c *competition) LoadGame(list *catalog.Catalog, spec string) (err error) {
	c.game, err = experiment.FindGame(list, spec)
	return err
}

func (c *competition) ClassSettings() []*setting.Setting {
	return append(c.Rules(), setting.Bool(&c.SelfPlay, "self-play", ""))
}

func (c *competition) Limits() *protocol.Options { return &c.Outside }

func (c *competition) Describe() tournament.Description {
	summary := c.game.Name() + ", " + c.MatchSettings.Describe()
	return tournament.Description{Summary: summary, GameFile: string(c.game.YAML()), Moves: c.Rounds}
}

func (c *competition) Validate(house int) (key, problem string) {
	if house == 0 && !c.SelfPlay {
		return "house", "with no house and no self-play, the first student would have no opponent; add a line such as house: [random]"
	}
	return "", ""
}

// CheckFairness refuses a house against which a student would play one role more than the other.
func (*competition) CheckFairness(lanes []experiment.Lane, student string, house []string) error {
	var opponents [2][]string // by their roles
	for _, lane := range lanes {
		for role, spec := range lane.Entrants {
			if lane.Entrants[1-role] == student {
				opponents[role] = append(opponents[role], spec)
			}
		}
	}
	if len(opponents[game.Row]) == len(opponents[game.Column]) {
		return nil
	}
	more := game.Row
	if len(opponents[game.Column]) > len(opponents[game.Row]) {
		more = game.Column
	}
	var only []string
	for _, spec := range house {
		if !slices.Contains(opponents[more.Other()], spec) {
			only = append(only, filepath.Base(spec))
		}
	}
	return input.Errorf("students would play %s more often than %s, since %s can play only %[2]s; the house needs as many agents that play only %[1]s, or fewer of these",
		more.Other(), more, input.List(only, "and"))
}

// Admit pays no heed to the game that an agent names.
func (c *competition) Admit(ctx context.Context, path string, manifest *protocol.Manifest) (notes []string, _ error) {
	if manifest != nil {
		if manifest.Role != "" && !c.game.Symmetric() {
			return nil, c.refuseOneRole(manifest.Role, "remove role: from its agon.yaml")
		}
		return nil, nil
	}
	m, err := machine.Load(path)
	if err != nil {
		return nil, err
	}
	for _, role := range DistinctRoles(c.game) {
		newAgent, err := m.Prepare(ctx, c.game.Side(role))
		if errors.Is(err, repeated.ErrOtherRole) {
			return nil, c.refuseOneRole(role.Other().String(), "write a machine under row: and one under column:")
		} else if err != nil {
			return nil, fmt.Errorf("it cannot play %s: %w", c.game.Name(), err)
		}
		for _, note := range fsm.TableOf(newAgent()).Notes {
			if !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	return notes, nil
}

func (c *competition) refuseOneRole(role, advice string) error {
	return input.Errorf("it plays only %s, and every agent plays both roles of %s equally; %s", role, c.game.Name(), advice)
}

func (c *competition) Arrange(r *tournament.ClassRound) error {
	r.Processes = 2
	r.Empty = r.Entrants() == 0 || r.Entrants() == 1 && !c.SelfPlay
	if r.Kind == tournament.CheckRound {
		delete(r.Settings, "self-play") // A check always plays the agent against itself.
	}
	if r.Opponents > 0 {
		r.Settings["opponents"] = strconv.Itoa(r.Opponents)
		r.Settings["house"] = strconv.Itoa(len(r.House))
	} else if r.Entrants() > tournament.MaxEntrants { // Only the rules that an earlier release froze can have no sample.
		return fmt.Errorf("its rules have all %d agents meet, which is past the limit of %d, so it can never be played. "+
			"Cancel it, and start another with agon class round --%s, in which each meets a sample", r.Entrants(), tournament.MaxEntrants, r.Kind)
	}
	return nil
}
