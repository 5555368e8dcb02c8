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

// A roundReader reads a round as one entrant may.
type roundReader struct {
	folder string
	// entrant is "" for a member that has no agent in the round.
	entrant string
	names   agentNames
}

func (comp *HostedCompetition) roundReader(who Caller, round, member int64) (roundReader, error) {
	r, err := comp.state.Load().round(round)
	switch {
	case err != nil:
		return roundReader{}, err
	case member != 0 && !comp.class.directory.Load().owns(who, member):
		return roundReader{}, forbidden("only your own games are yours to see")
	case who.Role != RoleInstructor && r.Ended == nil && (r.Kind == classfile.Trial || r.Kind == classfile.Final):
		return roundReader{}, conflict("the games of round %d are secret until it has ended", r.Number)
	}
	if member == 0 {
		team, _ := comp.teamIn(r, who)
		member = team.Member
	}
	reader := roundReader{folder: comp.folder(r), names: comp.agentNames(r, comp.state.Load().eligible(r.Entrants))}
	if i := slices.IndexFunc(r.Entrants, func(e classdb.Entrant) bool { return e.Member == member }); i >= 0 {
		reader.entrant = r.Entrants[i].Name
	}
	return reader, nil
}

// rename also hides the name of an entrant that has left the round since it was read.
func (n agentNames) rename(entrants []string) []string {
	names := make([]string, len(entrants))
	for i, entrant := range entrants {
		names[i] = n.of(entrant)
		if strings.HasPrefix(entrant, classfile.EntrantPrefix) {
			names[i] = cmp.Or(n[entrant], "a former entrant")
		}
	}
	return names
}

// Games lists some of a member's games in a round. For a student, member 0 is the team that they were in.
func (comp *HostedCompetition) Games(ctx context.Context, who Caller, round, member int64, q runner.Query) (Games, error) {
	reader, err := comp.roundReader(who, round, member)
	page := Games{Agent: reader.names[reader.entrant], Games: []runner.Game{}}
	if err != nil || reader.entrant == "" {
		return page, err
	}
	games, total, err := comp.class.runner.Games(ctx, reader.folder, reader.entrant, q)
	for i, g := range games {
		games[i].Others = reader.names.rename(g.Others)
	}
	page.Games, page.Total = games, total
	return page, asServerError(err)
}

// Replay returns one of a member's games, with its moves and the member's own log.
func (comp *HostedCompetition) Replay(ctx context.Context, who Caller, round, member int64, game string) (runner.Replay, error) {
	reader, err := comp.roundReader(who, round, member)
	if err != nil {
		return runner.Replay{}, err
	}
	replay, err := runner.Replay{}, runner.ErrNoGame
	if reader.entrant != "" {
		replay, err = comp.class.runner.Replay(ctx, reader.folder, reader.entrant, game, reader.names.rename)
	}
	if errors.Is(err, runner.ErrNoGame) {
		return runner.Replay{}, notFound("there is no such game that you may see; a new submission replaces the games of the last")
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
