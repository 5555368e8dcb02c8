package repeated

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"math/big"
	"slices"
	"sync"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/matchrand"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/internal/tournament/moves"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

// A matchLog is the [tournament.GameLog] of a round robin.
type matchLog struct {
	roundRobinMetadata
	lanes [][2]int32 // the entrants, by role
	rules func() (*retraceRules, error)
}

// retraceRules are what it takes to play a match again from its moves.
type retraceRules struct {
	match   *repeated.Match
	model   *matchrand.Model
	players [2]game.Player
}

// NewGameLog makes Format a [tournament.Format].
func (Format) NewGameLog(metadata []byte, gameFile func() (string, []byte, error)) (tournament.GameLog, error) {
	f, err := parseMetadata(metadata)
	if err != nil {
		return nil, err
	}
	c := &matchLog{roundRobinMetadata: f}
	// In the order of a scoreboard's lanes, which take many times as long to list.
	for first, second := range f.pairs() {
		for s, seats := range [2][2]int{{first, second}, {second, first}} {
			if f.schedules(seats[0], seats[1], s) {
				c.lanes = append(c.lanes, [2]int32{int32(seats[0]), int32(seats[1])})
			}
		}
	}
	c.rules = sync.OnceValues(func() (*retraceRules, error) {
		path, data, err := gameFile()
		if err != nil {
			return nil, err
		}
		g, err := game.Parse(path, data)
		if err != nil {
			return nil, err
		}
		match, err := repeated.NewMatch(g, repeated.Rules{Rounds: f.Rounds, Noise: f.Noise})
		if err != nil {
			return nil, err
		}
		return &retraceRules{match, matchrand.NewModel(g, f.Rounds, f.Noise), [2]game.Player{g.Player(game.Row), g.Player(game.Column)}}, nil
	})
	return c, nil
}

func (c *matchLog) Describe() (random.Seed, int, int64) {
	return c.Seed, len(c.lanes), int64(c.Repeats)
}

func (c *matchLog) names(lane int) (row, column string) {
	return c.Entrants[c.lanes[lane][0]].Name, c.Entrants[c.lanes[lane][1]].Name
}

func (c *matchLog) Labels(lane int) report.Object { return seatingLabels(c.names(lane)) }

func (c *matchLog) GamesOf(entrant string) iter.Seq2[int, []int64] {
	own := int32(slices.IndexFunc(c.Entrants, func(e entrantMetadata) bool { return e.Name == entrant }))
	return func(yield func(int, []int64) bool) {
		for lane, seats := range c.lanes {
			if (seats[0] == own || seats[1] == own) && !yield(lane, nil) {
				return
			}
		}
	}
}

func (c *matchLog) Seats(lane int, record []byte) ([]tournament.Seat, error) {
	var r matchRecord
	if json.Unmarshal(record, &r) != nil {
		return nil, tournament.ErrRecord
	}
	row, column := c.names(lane)
	seats := []tournament.Seat{
		{Name: row, Entrant: 0, Place: game.Row.String(), Score: r.RowScore, OpponentScore: &r.ColumnScore, Fault: r.RowFault},
		{Name: column, Entrant: 1, Place: game.Column.String(), Score: r.ColumnScore, OpponentScore: &r.RowScore, Fault: r.ColumnFault},
	}
	if row == column {
		seats[0].Place, seats[1].Place = BothRoles, BothRoles
	}
	return seats, nil
}

// A replayedRound is a round of a match in words. Its pairs are one seat's own, and then its opponent's.
type replayedRound struct {
	// Actions are as played, and Chosen as they were before noise.
	Actions [2]string  `json:"actions"`
	Chosen  [2]string  `json:"chosen"`
	Types   [2]*string `json:"types"`
	// Payoffs are as paid, so after a fault they are the lowest.
	Payoffs [2]json.Number `json:"payoffs"`
}

func (c *matchLog) Verify(ctx context.Context, g tournament.StoredGame) error {
	return c.retrace(ctx, g, nil)
}

func (c *matchLog) Replay(ctx context.Context, g tournament.StoredGame, seat int, _ []string) (report.Field, error) {
	rounds := []replayedRound{}
	err := c.retrace(ctx, g, func(rules *retraceRules, round repeated.Round, payoffs [2]*big.Int) {
		rounds = append(rounds, rules.word(round, payoffs, seat))
	})
	return report.Field{Key: "rounds", Value: rounds}, err
}

// A roundWatcher sees each round of a match that is played again, with what it paid times the game's denominator.
type roundWatcher func(rules *retraceRules, round repeated.Round, payoffs [2]*big.Int)

// retrace plays a stored match again, and fails if that does not give its record. watch may be nil.
func (c *matchLog) retrace(ctx context.Context, g tournament.StoredGame, watch roundWatcher) error {
	kept := g.Moves
	var r matchRecord
	row, column := c.names(g.Lane)
	rounds := c.Rounds
	for _, f := range kept.Faults {
		if row == column { // Self-play stops at a fault.
			rounds = min(rounds, f.After)
		}
	}
	switch {
	case json.Unmarshal(g.Record, &r) != nil:
		return tournament.ErrRecord
	case c.seedNumber(row, column, g.Repeat, r.Seed) < 0:
		return tournament.ErrSeed
	case !tournament.SameFault(r.RowFault, kept.Fault(0)) || !tournament.SameFault(r.ColumnFault, kept.Fault(1)):
		return tournament.ErrFaults
	case kept.Seats != 2 || kept.Turns != rounds:
		return tournament.ErrMoves
	}
	rules, err := c.rules()
	if err != nil {
		return err
	}
	totals, err := rules.retrace(ctx, r.Seed, kept, c.Rounds, watch)
	if err != nil {
		return err
	}
	right := matchRecordOf(rules.model.Game.Denominator(), r.Seed, totals, [2]*fault.Error{})
	r.RowFault, r.ColumnFault = nil, nil
	if r != *right {
		scores := func(r *matchRecord) string {
			return cmp.Or(r.RowExact, r.RowScore.String()) + " and " + cmp.Or(r.ColumnExact, r.ColumnScore.String())
		}
		return fmt.Errorf("its scores are stored as %.100s, but its moves give %s", scores(&r), scores(right))
	}
	return nil
}

// keptMoves is an agent that plays back a file. It plays both roles, since a match asks for row's action and then column's.
type keptMoves struct {
	*moves.Reader
	rounds int
}

func (s *keptMoves) Act(v *repeated.View) int {
	if v.Played() == s.rounds {
		return -1 // which ends the match
	}
	return s.Next()
}

// retrace returns the scores times the game's denominator. A stand-in's choices are among the moves,
// and are not drawn again: they come from the faulty agent's stream, after whatever that agent drew.
func (r *retraceRules) retrace(ctx context.Context, seed random.Seed, kept *moves.File, rounds int, watch roundWatcher) ([2]*big.Int, error) {
	totals, faults := [2]*big.Int{new(big.Int), new(big.Int)}, [2]*moves.Fault{kept.Fault(0), kept.Fault(1)}
	s, played := &keptMoves{kept.Reader(), kept.Turns}, 0
	_, err := r.match.Trace(ctx, seed, s, s, func(round repeated.Round) {
		payoffs := r.model.Payoffs[r.model.Game.Index(round.Outcome)]
		for role, f := range faults {
			if f != nil && played >= f.After {
				payoffs[role] = r.model.Lowest
			}
			totals[role].Add(totals[role], payoffs[role])
		}
		played++
		if watch != nil {
			watch(r, round, payoffs)
		}
	})
	if err == nil && played != kept.Turns {
		err = tournament.ErrMoves
	}
	unplayed := big.NewInt(int64(rounds - played))
	unplayed.Mul(unplayed, r.model.Lowest)
	return [2]*big.Int{totals[0].Add(totals[0], unplayed), totals[1].Add(totals[1], unplayed)}, err
}

func (r *retraceRules) word(round repeated.Round, payoffs [2]*big.Int, seat int) (out replayedRound) {
	for i, role := range [2]int{seat, 1 - seat} {
		p := r.players[role]
		out.Actions[i], out.Chosen[i] = p.Actions[round.Actions[role]], p.Actions[round.Chosen[role]]
		out.Payoffs[i] = report.Number(new(big.Rat).SetFrac(payoffs[role], r.model.Game.Denominator()))
		if len(p.Types) > 0 {
			out.Types[i] = &p.Types[round.Types[role]].Name
		}
	}
	return out
}
