package repeated

import (
	"bytes"
	"context"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/tournament/moves"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

// A matchRecorder makes the files that one match of a tournament keeps. What is not wanted is nil.
type matchRecorder struct {
	moves *moves.Writer
	// own counts the rounds in which each agent chose for itself.
	own    [2]int
	replay *matchReport
}

func (run *roundRobinRun) newRecorder(keep []string, agents [2]*Agent, seed random.Seed) *matchRecorder {
	r := new(matchRecorder)
	if slices.Contains(keep, moves.Name) {
		r.moves = moves.NewWriter(2, max(run.game.NumActions(game.Row), run.game.NumActions(game.Column)))
	}
	if slices.Contains(keep, keptMatch) {
		r.replay = &matchReport{Match: &Match{run.MatchSettings, true}, game: run.game, names: [2]string{agents[0].Name, agents[1].Name}}
		r.replay.Seed = seed
	}
	return r
}

func (r *matchRecorder) add(round repeated.Round) {
	if r.replay != nil {
		r.replay.trace.add(round)
	}
	if r.moves == nil {
		return
	}
	for role, action := range round.Chosen {
		r.moves.Add(action)
		if !round.StandIn[role] {
			r.own[role]++
		}
	}
}

func (r *matchRecorder) files(ctx context.Context, result repeated.Result) (map[string][]byte, error) {
	files := map[string][]byte{}
	if r.moves != nil {
		var faults []moves.Fault
		for role, f := range result.Faults {
			if f != nil {
				faults = append(faults, moves.Fault{Seat: role, After: r.own[role], Error: *f})
			}
		}
		files[moves.Name] = r.moves.Finish(faults...)
	}
	if r.replay == nil {
		return files, nil
	}
	var file bytes.Buffer
	r.replay.result = result
	err := report.Write(ctx, &file, r.replay, report.JSON)
	files[keptMatch] = file.Bytes()
	return files, err
}
