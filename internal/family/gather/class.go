package gather

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/stats"
	"github.com/agon/agon/internal/tournament"
)

// A competition is a team tournament in a class. It is a [tournament.Competition].
type competition struct{ *TeamTournament }

// NewCompetition makes Format a [tournament.Format].
func (Format) NewCompetition() tournament.Competition {
	t := NewTeamTournament()
	t.Teams = singleTeams
	return competition{t}
}

func (competition) Terms() tournament.ClassTerms {
	const listBoards = "list the boards, as in boards: [15x22, 92x1]"
	return tournament.ClassTerms{
		Required: [][2]string{{"boards", "[15x22, 35x35]"}, {"n", "[2, 5]"}}, Live: []string{"n", "boards", "max-turns"},
		CheckRepeats: 2, PracticeRepeats: 10, FinalRepeats: 50,
		Hints: map[string]string{"l": listBoards, "w": listBoards, "preset": listBoards},
	}
}

func (competition) Builtins(c *catalog.Catalog) (games, entrants tournament.NameList) {
	return nil, &c.Players
}

func (competition) LoadGame(*catalog.Catalog, string) error { return nil }

func (c competition) ClassSettings() []*setting.Setting {
	teams := setting.Choice(&c.Teams, "teams", []string{singleTeams, mixedTeams}, "")
	return slices.Concat(setting.Pick(c.Settings(), "n", "boards"), []*setting.Setting{teams, maxTurnsSetting(&c.MaxTurns), c.Outside.ShareSetting()})
}

func (c competition) Limits() *protocol.Options { return &c.Outside }

func (c competition) Describe() (d tournament.Description) {
	var sizes, boards []string
	for _, n := range c.N {
		sizes = append(sizes, strconv.Itoa(n))
	}
	for _, b := range c.Boards {
		boards = append(boards, fmt.Sprintf("%dx%d", b.L, b.W))
		d.Moves = max(d.Moves, cmp.Or(c.MaxTurns, gather.Board{L: b.L, W: b.W}.DefaultMaxTurns()))
	}
	d.Summary = fmt.Sprintf("gather in %s teams of %s, on %s", c.Teams, input.List(sizes, "and"), input.List(boards, "and"))
	if c.MaxTurns > 0 {
		d.Summary += ", for at most " + report.Count(c.MaxTurns, "turn")
	}
	if c.Teams == mixedTeams {
		d.Dealt, d.LeastRepeats = true, stats.LeastGames
	}
	return d
}

func (c competition) Validate(house int) (key, problem string) {
	switch {
	case c.Teams == mixedTeams && c.Outside.Share:
		return "share-process", "share-process is only for single teams: in mixed ones it would tell a player which teammates run its code; remove it"
	case c.Teams == mixedTeams && house == 0:
		return "house", "mixed teams need house agents, as teammates for checks and practice; add a line such as house: [hunter, handshake]"
	}
	return "", ""
}

// CheckFairness allows any house, since all seats are alike.
func (competition) CheckFairness([]experiment.Lane, string, []string) error { return nil }

func (competition) Admit(_ context.Context, _ string, manifest *protocol.Manifest) (notes []string, _ error) {
	if manifest == nil {
		return nil, input.Errorf("a machine file cannot play gather; hand in a program")
	}
	return nil, nil
}

func (c competition) Arrange(r *tournament.ClassRound) error {
	r.Empty = r.Entrants() == 0
	r.Processes = slices.Max(append([]int{1}, c.N...))
	if c.Teams == mixedTeams {
		arrangeMixed(r)
	} else if c.Outside.Share {
		r.Processes = 1
	}
	if r.Kind == tournament.CheckRound {
		r.Settings["max-turns"] = strconv.Itoa(min(c.Describe().Moves, checkTurns))
		r.House = nil // The house's own games say nothing about the submission.
	}
	return nil
}

func arrangeMixed(r *tournament.ClassRound) {
	delete(r.Settings, "share-process") // It would tell a player which teammates run its code.
	if r.Kind == tournament.PracticeRound || r.Kind == tournament.CheckRound {
		// Mixed teams are dealt from all the entrants, so one more would change every game.
		r.Settings["teams"] = amongTeams
		r.Teammates = r.House
		r.Notes = []string{"In practice each player has one seat among the house. Other rounds mix the students' players, and score each by its own effect."}
		return
	}
	if r.PerEntrant {
		r.Repeats *= r.Entrants()
	}
	if r.Kind != tournament.FinalRound {
		return
	}
	r.CheckPlan = func(metadata []byte) error {
		enough, err := dealGivesEffects(metadata)
		if err != nil || enough {
			return err
		}
		return fmt.Errorf("the mixed teams of only %d agents would not tell their own effects apart; in class.yaml, add house agents or raise the final's games", r.Entrants())
	}
	r.CheckMeasure = func(measure string) error {
		if r.Students == 0 || strings.HasPrefix(measure, effectMeasure) {
			return nil
		}
		return errors.New("these games do not give the entrants' own effects, and a final is never graded on the teams' scores. " +
			"Start another with more games, or disqualify any entrant that faults in nearly every game")
	}
}
