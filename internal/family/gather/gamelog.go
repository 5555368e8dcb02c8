package gather

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/family/gather/replay"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/random"
)

// A teamLog is the [tournament.GameLog] of a team tournament.
type teamLog struct {
	teamMetadata
	lanes  []teamLane
	dealer dealer
}

// NewGameLog makes Format a [tournament.Format].
func (Format) NewGameLog(metadata []byte, _ func() (string, []byte, error)) (tournament.GameLog, error) {
	f, err := parseTeamMetadata(metadata)
	if err != nil {
		return nil, err
	}
	return &teamLog{teamMetadata: f, lanes: f.listLanes()}, nil
}

func (c *teamLog) Describe() (random.Seed, int, int64) {
	return c.Seed, len(c.lanes), int64(c.Games)
}

func (c *teamLog) Labels(lane int) report.Object { return c.labels(c.lanes[lane]) }

// dealtTeam returns the team that a game's record should have.
func (c *teamLog) dealtTeam(l teamLane, repeat int64) []int {
	if l.entrant != everyone {
		return nil
	}
	if c.dealer.seats != c.Settings[l.setting].N {
		c.dealer = c.newDealer(l)
	}
	return c.dealer.team(int(repeat))
}

func (c *teamLog) GamesOf(entrant string) iter.Seq2[int, []int64] {
	own := slices.Index(c.Agents, entrant)
	return func(yield func(int, []int64) bool) {
		dealt := map[int][]int64{} // by the size of a team, which is all that the deal takes from a lane
		for lane, l := range c.lanes {
			if own < 0 || l.entrant != own && l.entrant != everyone {
				continue
			}
			n := c.Settings[l.setting].N
			var repeats []int64
			if l.entrant == everyone {
				if dealt[n] == nil {
					dealt[n] = c.dealtTo(own, l)
				}
				repeats = dealt[n]
			}
			if !yield(lane, repeats) {
				return
			}
		}
	}
}

// dealtTo lists the games of mixed teams that seat an entrant. It is never nil.
func (c *teamLog) dealtTo(entrant int, l teamLane) []int64 {
	repeats := []int64{}
	for repeat := range int64(c.Games) {
		if slices.Contains(c.dealtTeam(l, repeat), entrant) {
			repeats = append(repeats, repeat)
		}
	}
	return repeats
}

func (c *teamLog) parse(l teamLane, record []byte) (g teamGame, _ error) {
	if json.Unmarshal(record, &g) != nil || !g.fits(c.Settings[l.setting], len(c.Agents)) {
		return g, tournament.ErrRecord
	}
	return g, nil
}

func (c *teamLog) Seats(lane int, record []byte) (seats []tournament.Seat, _ error) {
	l := c.lanes[lane]
	g, err := c.parse(l, record)
	if err != nil {
		return nil, err
	}
	board := c.Settings[l.setting].board()
	place, score := fmt.Sprintf("%d on %d x %d", board.N, board.L, board.W), json.Number(strconv.Itoa(g.Turns))
	team, players := dealt(c.team(l, &g), board.N), c.playersOf(l)
	for i, name := range c.names(team) {
		seats = append(seats, tournament.Seat{Name: name, Entrant: slices.Index(players, team[i]), Place: place, Score: score})
	}
	if g.Fault != nil {
		seats[g.Culprit-1].Fault = g.Fault
	}
	return seats, nil
}

// mostShown bounds the moves in one replay, for the sake of memory. It is past the turn cap of every board of the course.
const mostShown = 2_000_000

// A replayedGame is a game with its moves, for a page to show. Its lists are by id.
type replayedGame struct {
	L        int      `json:"l"`
	W        int      `json:"w"`
	Players  []string `json:"players"`
	Start    [][2]int `json:"start"`
	Finished bool     `json:"finished"`
	// Turns counts those that were played. Moves holds each one's [dx, dy], up to mostShown moves in all.
	Turns int        `json:"turns"`
	Moves [][][2]int `json:"moves"`
}

func (c *teamLog) Verify(ctx context.Context, stored tournament.StoredGame) error {
	_, err := c.retrace(ctx, stored, nil)
	return err
}

func (c *teamLog) Replay(ctx context.Context, stored tournament.StoredGame, _ int, names []string) (report.Field, error) {
	out := &replayedGame{Players: names, Moves: [][][2]int{}}
	r, err := c.retrace(ctx, stored, func(f *gather.Frame) error {
		out.Turns = f.Turn
		return nil
	})
	if err != nil {
		return report.Field{}, err
	}
	out.L, out.W, out.Start, out.Finished = r.Board.L, r.Board.W, startPairs(r), r.Result.Finished
	for i := range min(out.Turns, mostShown/r.Board.N) {
		out.Moves = append(out.Moves, movePairs(r, i+1))
	}
	return report.Field{Key: "gather", Value: out}, nil
}

// retrace plays a stored game again, and fails if that does not give its record. watch may be nil.
func (c *teamLog) retrace(ctx context.Context, stored tournament.StoredGame, watch func(*gather.Frame) error) (*replay.Replay, error) {
	l, repeat, kept := c.lanes[stored.Lane], stored.Repeat, stored.Moves
	g, err := c.parse(l, stored.Record)
	if err != nil {
		return nil, err
	}
	v := c.Settings[l.setting]
	r := &replay.Replay{Board: v.board(), MaxTurns: v.MaxTurns, Result: gather.Result{Turns: g.Turns, Finished: g.Finished, Culprit: g.Culprit}}
	r.Starts = r.Board.Starts(g.Seed)
	switch bound := r.Board.Bound(r.Starts); {
	case c.seedNumber(repeat, g.Seed) < 0:
		return nil, tournament.ErrSeed
	case !slices.Equal(g.Team, c.dealtTeam(l, repeat)):
		return nil, errors.New("its team is not the one that the tournament's seed deals")
	case g.Bound != bound:
		return nil, fmt.Errorf("its bound is stored as %d, but its starts give %d", g.Bound, bound)
	case !tournament.SameFault(g.Fault, kept.Fault(g.Culprit-1)) || g.Fault == nil && len(kept.Faults) > 0:
		return nil, tournament.ErrFaults
	case kept.Seats != v.N || kept.Turns > v.MaxTurns:
		return nil, tournament.ErrMoves
	}
	if g.Fault != nil {
		// The turn that a fault gives is its reporter's word.
		r.Result.Fault = &fault.Error{Turn: kept.Fault(g.Culprit-1).After + 1, AtEnd: g.Fault.AtEnd}
	}
	reader, frame := kept.Reader(), gather.Frame{Moves: make([]gather.Move, v.N)}
	for frame.Turn = 1; frame.Turn <= kept.Turns; frame.Turn++ {
		for seat := range frame.Moves {
			if frame.Moves[seat] = gather.Move(reader.Next()); !frame.Moves[seat].Legal() {
				return nil, tournament.ErrMoves
			}
		}
		r.Observe(&frame)
	}
	if err = r.Play(ctx, watch); input.IsBad(err) {
		reason, _, _ := strings.Cut(err.Error(), "; ") // the remedy is for a file
		return nil, errors.New(reason)
	}
	return r, err
}
