package classroom

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/runner"
	"github.com/agon/agon/internal/input"
)

// A MemberInRound is one member's place in a round. For a student, member 0 is the team that they were in.
type MemberInRound struct {
	Competition   string
	Round, Member int64
}

// A roundReader reads a round as one entrant may.
type roundReader struct {
	folder string
	// entrant is "" for a member that has no agent in the round.
	entrant string
	names   agentNames
}

func (c *Class) roundReader(who Caller, seat MemberInRound) (roundReader, error) {
	comp, r, err := c.round(seat.Competition, seat.Round)
	switch {
	case err != nil:
		return roundReader{}, err
	case seat.Member != 0 && !c.directory.Load().owns(who, seat.Member):
		return roundReader{}, refuse(Forbidden, "only your own games are yours to see")
	case who.Role != RoleInstructor && r.Ended == nil && (r.Kind == classfile.Trial || r.Kind == classfile.Final):
		return roundReader{}, refuse(Conflict, "the games of round %d are secret until it has ended", r.Number)
	}
	if seat.Member == 0 {
		team, _ := comp.teamIn(r, who)
		seat.Member = team.Member
	}
	l := roundReader{folder: comp.folder(r), names: comp.agentNames(r, comp.state.Load().eligible(r.Entrants))}
	if i := slices.IndexFunc(r.Entrants, func(e classdb.Entrant) bool { return e.Member == seat.Member }); i >= 0 {
		l.entrant = r.Entrants[i].Name
	}
	return l, nil
}

// rename also hides the name of an entrant that has left the round since it was read.
func (l roundReader) rename(entrants []string) []string {
	names := make([]string, len(entrants))
	for i, entrant := range entrants {
		names[i] = l.names.of(entrant)
		if strings.HasPrefix(entrant, classfile.EntrantPrefix) {
			names[i] = cmp.Or(l.names[entrant], "a former entrant")
		}
	}
	return names
}

// Games lists some of a member's games in a round.
func (c *Class) Games(ctx context.Context, who Caller, seat MemberInRound, q runner.Query) (Games, error) {
	l, err := c.roundReader(who, seat)
	page := Games{Agent: l.names[l.entrant], Games: []runner.Game{}}
	if err != nil || l.entrant == "" {
		return page, err
	}
	games, total, err := c.runner.Games(ctx, l.folder, l.entrant, q)
	for _, g := range games {
		g.Others = l.rename(g.Others)
		page.Games = append(page.Games, g)
	}
	page.Total = total
	return page, asServerError(err)
}

// Replay returns one of a member's games, with its moves and the member's own log.
func (c *Class) Replay(ctx context.Context, who Caller, seat MemberInRound, game string) (runner.Replay, error) {
	l, err := c.roundReader(who, seat)
	if err != nil {
		return runner.Replay{}, err
	}
	replay, err := runner.Replay{}, runner.ErrNoGame
	if l.entrant != "" {
		replay, err = c.runner.Replay(ctx, l.folder, l.entrant, game, l.rename)
	}
	if errors.Is(err, runner.ErrNoGame) {
		return runner.Replay{}, refuse(NotFound, "there is no such game that you may see; a new submission replaces the games of the last")
	}
	return replay, asServerError(err)
}

// asServerError keeps a round's unreadable files from passing for the caller's bad input, whose message would show their paths.
func asServerError(err error) error {
	if input.IsBad(err) {
		return errors.New(err.Error())
	}
	return err
}
