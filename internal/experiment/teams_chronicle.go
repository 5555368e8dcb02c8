package experiment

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
	"github.com/agon/agon/internal/tournament/moves"
	"github.com/agon/agon/random"
)

type seasonChronicle struct {
	seasonFacts
	lanes  []teamLane
	dealer dealer
}

func newSeasonChronicle(facts []byte) (Chronicle, error) {
	f, err := parseSeasonFacts(facts)
	if err != nil {
		return nil, err
	}
	return &seasonChronicle{seasonFacts: f, lanes: f.listLanes()}, nil
}

func (c *seasonChronicle) Schedule() (random.Seed, int, int64) {
	return c.Seed, len(c.lanes), int64(c.Games)
}

func (c *seasonChronicle) Labels(lane int) report.Object { return c.labels(c.lanes[lane]) }

// dealtTeam returns the team that a game's record should have.
func (c *seasonChronicle) dealtTeam(l teamLane, repeat int64) []int {
	if l.entrant != everyone {
		return nil
	}
	if seats := c.Venues[l.venue].N; c.dealer.seats != seats {
		c.dealer = dealer{seed: c.Seed, entrants: len(c.Agents), seats: seats}
	}
	return c.dealer.team(int(repeat))
}

func (c *seasonChronicle) GamesOf(entrant string) iter.Seq2[int, []int64] {
	own := slices.Index(c.Agents, entrant)
	return func(yield func(int, []int64) bool) {
		dealt := map[int][]int64{} // by the size of a team, which is all that the deal takes from a lane
		for lane, l := range c.lanes {
			if own < 0 || l.entrant != own && l.entrant != everyone {
				continue
			}
			var repeats []int64
			if n := c.Venues[l.venue].N; l.entrant == everyone {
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
func (c *seasonChronicle) dealtTo(entrant int, l teamLane) []int64 {
	repeats := []int64{}
	for repeat := range int64(c.Games) {
		if slices.Contains(c.dealtTeam(l, repeat), entrant) {
			repeats = append(repeats, repeat)
		}
	}
	return repeats
}

func (c *seasonChronicle) parse(l teamLane, record []byte) (g teamGame, _ error) {
	if json.Unmarshal(record, &g) != nil || !g.fits(c.Venues[l.venue], len(c.Agents)) {
		return g, errRecord
	}
	return g, nil
}

func (c *seasonChronicle) Read(lane int, record []byte) (Played, error) {
	l := c.lanes[lane]
	g, err := c.parse(l, record)
	if err != nil {
		return Played{}, err
	}
	p := Played{Board: c.Venues[l.venue].board(), Finished: g.Finished}
	team, cast := dealt(c.team(l, &g), p.Board.N), c.cast(l)
	for i, name := range c.names(team) {
		p.Seats = append(p.Seats, Seat{Name: name, Entrant: slices.Index(cast, team[i]), Score: json.Number(strconv.Itoa(g.Turns))})
	}
	if g.Fault != nil {
		p.Seats[g.Culprit-1].Fault = g.Fault
	}
	return p, nil
}

func (c *seasonChronicle) Retrace(ctx context.Context, lane int, repeat int64, record []byte, kept *moves.File, w Watcher) error {
	l := c.lanes[lane]
	g, err := c.parse(l, record)
	if err != nil {
		return err
	}
	v := c.Venues[l.venue]
	r := &replay.Replay{Board: v.board(), MaxTurns: v.MaxTurns, Result: gather.Result{Turns: g.Turns, Finished: g.Finished, Culprit: g.Culprit}}
	r.Starts = r.Board.Starts(g.Seed)
	switch bound := r.Board.Bound(r.Starts); {
	case c.seedNumber(repeat, g.Seed) < 0:
		return errSeed
	case !slices.Equal(g.Team, c.dealtTeam(l, repeat)):
		return errors.New("its team is not the one that the tournament's seed deals")
	case g.Bound != bound:
		return fmt.Errorf("its bound is stored as %d, but its starts give %d", g.Bound, bound)
	case !sameFault(g.Fault, kept.Fault(g.Culprit-1)) || g.Fault == nil && len(kept.Faults) > 0:
		return errFaults
	case kept.Seats != v.N || kept.Turns > v.MaxTurns:
		return errMoves
	}
	if g.Fault != nil {
		// The turn that a fault gives is its reporter's word.
		r.Result.Fault = &fault.Error{Turn: kept.Fault(g.Culprit-1).After + 1, AtEnd: g.Fault.AtEnd}
	}
	reader, frame := kept.Reader(), gather.Frame{Moves: make([]gather.Move, v.N)}
	for frame.Turn = 1; frame.Turn <= kept.Turns; frame.Turn++ {
		for seat := range frame.Moves {
			if frame.Moves[seat] = gather.Move(reader.Next()); !frame.Moves[seat].Legal() {
				return errMoves
			}
		}
		r.Observe(&frame)
	}
	if err = r.Play(ctx, w.Frame); input.IsBad(err) {
		reason, _, _ := strings.Cut(err.Error(), "; ") // the remedy is for a file
		return errors.New(reason)
	}
	return err
}
