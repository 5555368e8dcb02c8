package gather

import (
	"bytes"
	"slices"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/family/gather/replay"
	"github.com/agon/agon/internal/tournament/moves"
)

// A gameRecorder makes the files that one game of a tournament keeps. What is not wanted is nil.
type gameRecorder struct {
	moves  *moves.Writer
	replay *replay.Replay
	record func(*gather.Frame) error
}

func newGameRecorder(keep []string, board gather.Board, setup gather.Setup, team []string) *gameRecorder {
	k := new(gameRecorder)
	if slices.Contains(keep, moves.Name) {
		k.moves = moves.NewWriter(board.N, int(gather.NumMoves))
	}
	if slices.Contains(keep, keptReplay) {
		k.replay = &replay.Replay{Board: board, MaxTurns: setup.MaxTurns, Seed: setup.Seed, Players: dealt(team, board.N)}
		k.record = recordMoves(k.replay, replay.MostTurns(board.N), "a replay")
	}
	return k
}

func (k *gameRecorder) observe(f *gather.Frame) error {
	if k.moves != nil {
		for _, m := range f.Moves {
			k.moves.Add(int(m))
		}
	}
	if k.replay != nil {
		return k.record(f)
	}
	return nil
}

func (k *gameRecorder) files(result gather.Result) (map[string][]byte, error) {
	files := map[string][]byte{}
	if k.moves != nil {
		var faults []moves.Fault
		if result.Fault != nil {
			faults = []moves.Fault{{Seat: result.Culprit - 1, After: k.moves.Turns(), Error: *result.Fault}}
		}
		files[moves.Name] = k.moves.Finish(faults...)
	}
	if k.replay != nil {
		var file bytes.Buffer
		k.replay.Result = result
		if err := k.replay.Write(&file); err != nil {
			return nil, err
		}
		files[keptReplay] = file.Bytes()
	}
	return files, nil
}
