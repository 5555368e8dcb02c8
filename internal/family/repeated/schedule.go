package repeated

import (
	"bytes"
	"cmp"
	"context"
	"math/big"
	"slices"
	"sync"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/internal/tournament/moves"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

// keptMatch is the file in which a match can keep its trace.
const keptMatch = "replay.json"

// A schedule plays a round robin's lanes for the tournament driver. A lane is one seating of two agents.
type schedule struct {
	*roundRobinRun
	lanes   []matchLane
	runners sync.Pool
}

func (run *roundRobinRun) newDriver(rt experiment.Runtime, lanes []matchLane) *tournament.Driver[matchResult] {
	s := &schedule{roundRobinRun: run, lanes: lanes}
	s.runners.New = func() any { return new(fsm.Runner) }
	setup := tournament.Setup{Family: protocol.Repeated, Limits: run.Outside, Programs: ProgramsOf(run.agents...)}
	if run.hasPrograms() {
		for lane := range lanes {
			setup.MostProcesses = max(setup.MostProcesses, s.Needs(experiment.Batch{Lane: lane}).Processes)
		}
	}
	return tournament.NewDriver(rt, s, setup)
}

func (s *schedule) Jobs() experiment.JobGrid {
	grid := experiment.JobGrid{Repeats: int64(s.Repeats), NotInKey: []string{"repeats", "self-play", "names", "opponents", "house"}, Metadata: s.metadata}
	if s.Rounds <= maxTraced {
		grid.Keeps = []string{keptMatch, moves.Name}
	}
	for _, lane := range s.lanes {
		row, column := lane.entrantsByRole()
		grid.Lanes = append(grid.Lanes, experiment.Lane{
			Labels:   seatingLabels(s.agents[row].Name, s.agents[column].Name),
			Entrants: []string{s.Agents[row], s.Agents[column]},
		})
	}
	return grid
}

func seatingLabels(row, column string) report.Object {
	return report.Object{{Key: "row", Value: row}, {Key: "column", Value: column}}
}

func (s *schedule) Needs(b experiment.Batch) tournament.Needs {
	seats := ProgramsOf(s.agentsOf(s.lanes[b.Lane]))
	return tournament.Needs{Seats: seats, Processes: s.Outside.Processes(seats)}
}

func (s *schedule) Outcome(r *matchResult) experiment.Outcome {
	return experiment.Outcome{Record: matchRecordOf(s.metadata.Unit, r.seed, r.totals(), r.faults), Files: r.files}
}

// MatchSeed returns the seed with which a [Match] between two entrants is the one that they play in a repeat of a
// tournament, counting from 0. It comes from names, not positions, so that one more entrant changes nobody else's matches.
func MatchSeed(tournament random.Seed, row, column string, repeat int) random.Seed {
	return tournament.Derive("match", row, column).Plus(uint64(repeat))
}

func (s *schedule) Play(ctx context.Context, b *tournament.Block, done func(int64, *matchResult) error) error {
	row, column := s.lanes[b.Lane].entrantsByRole()
	first := MatchSeed(s.metadata.LaterSeeds.Current(s.Seed), s.agents[row].Name, s.agents[column].Name, 0)
	pair := fsm.Pair{Arena: s.arena, Row: s.contenders[row][game.Row], Column: s.contenders[column][game.Column]}
	if pair.Row != nil && pair.Column != nil && len(b.Keep) == 0 {
		return s.playMachines(ctx, b, pair, first, done)
	}
	for repeat := b.First; repeat < b.First+b.Count; repeat++ {
		result, err := s.playAgents(ctx, b, [2]int{row, column}, first.Plus(uint64(repeat)))
		if err != nil {
			return err
		}
		if err := done(repeat, result); err != nil {
			return err
		}
	}
	return nil
}

// playMachines is the fast path, of which playAgents is the plain twin.
func (s *schedule) playMachines(ctx context.Context, b *tournament.Block, pair fsm.Pair, first random.Seed, done func(int64, *matchResult) error) error {
	runner := s.runners.Get().(*fsm.Runner)
	defer s.runners.Put(runner)
	result, matches := matchResult{times: 1}, b.Count
	if b.Summed && s.lanes[b.Lane].own().certain {
		result.times, matches = b.Count, 1
	}
	repeat := b.First
	var doneErr error
	err := runner.Play(ctx, pair, first.Plus(uint64(repeat)), int(matches), func(totals [2]int64) {
		if doneErr != nil {
			return
		}
		if !b.Summed {
			result.seed = first.Plus(uint64(repeat))
		}
		result.small = totals
		doneErr = done(repeat, &result)
		repeat++
	})
	return cmp.Or(doneErr, err)
}

// playAgents plays one match between two entrants, by role, and makes the files that it keeps.
func (s *schedule) playAgents(ctx context.Context, b *tournament.Block, entrants [2]int, seed random.Seed) (*matchResult, error) {
	result := &matchResult{seed: seed, times: 1}
	var agents [2]*Agent
	for role, entrant := range entrants {
		result.retired[role] = b.Retired(entrant)
		if !result.retired[role] {
			agents[role] = s.agents[entrant]
		}
	}
	match := s.match
	if entrants[0] == entrants[1] {
		match = s.selfMatch
	}
	var recorder *matchRecorder
	var watch func(repeated.Round)
	if len(b.Keep) > 0 {
		recorder = s.newRecorder(b.Keep, agents, seed)
		watch = recorder.add
	}
	played, err := PlayMatch(ctx, b.Processes, match, seed, agents, watch)
	if err != nil {
		return nil, err
	}
	result.large, result.faults = s.totals(played), played.Faults
	for role, entrant := range entrants {
		if !result.retired[role] {
			b.Faulted(entrant, played.Faults[role])
		}
	}
	if recorder != nil {
		result.files, err = recorder.files(ctx, played)
	}
	return result, err
}

// totals returns the scores times the game's denominator, with the lowest payoff for rounds not played.
func (run *roundRobinRun) totals(result repeated.Result) (totals [2]*big.Int) {
	for role, score := range result.Scores {
		unplayed := big.NewInt(int64(run.Rounds - result.Rounds))
		totals[role] = unplayed.Mul(unplayed, run.model.Lowest).Add(unplayed, num.Scale(score, run.metadata.Unit))
	}
	return totals
}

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
		r.replay = &matchReport{Match: &Match{run.MatchSettings, true}, game: run.game, agents: agents}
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
