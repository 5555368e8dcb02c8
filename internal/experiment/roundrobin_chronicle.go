package experiment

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
	"github.com/agon/agon/internal/tournament/moves"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

type leagueChronicle struct {
	leagueFacts
	lanes [][2]int32 // the entrants, by role
	rules func() (*retraceRules, error)
}

type retraceRules struct {
	match   *repeated.Match
	nature  *matchrand.Model
	players [2]game.Player
}

func newLeagueChronicle(facts []byte, findGame func() (*game.Game, error)) (Chronicle, error) {
	f, err := parseLeagueFacts(facts)
	if err != nil {
		return nil, err
	}
	c := &leagueChronicle{leagueFacts: f}
	// In the order of a scorebook's fixtures, which take many times as long to list.
	for first, second := range f.pairs() {
		for s, seats := range [2][2]int{{first, second}, {second, first}} {
			if f.schedules(seats[0], seats[1], s) {
				c.lanes = append(c.lanes, [2]int32{int32(seats[0]), int32(seats[1])})
			}
		}
	}
	c.rules = sync.OnceValues(func() (*retraceRules, error) {
		g, err := findGame()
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

func (c *leagueChronicle) Schedule() (random.Seed, int, int64) {
	return c.Seed, len(c.lanes), int64(c.Repeats)
}

func (c *leagueChronicle) names(lane int) (row, column string) {
	return c.Entrants[c.lanes[lane][0]].Name, c.Entrants[c.lanes[lane][1]].Name
}

func (c *leagueChronicle) Labels(lane int) report.Object { return seatingLabels(c.names(lane)) }

func (c *leagueChronicle) GamesOf(entrant string) iter.Seq2[int, []int64] {
	own := int32(slices.IndexFunc(c.Entrants, func(e leagueEntrant) bool { return e.Name == entrant }))
	return func(yield func(int, []int64) bool) {
		for lane, seats := range c.lanes {
			if (seats[0] == own || seats[1] == own) && !yield(lane, nil) {
				return
			}
		}
	}
}

func (c *leagueChronicle) Read(lane int, record []byte) (Played, error) {
	var r matchRecord
	if json.Unmarshal(record, &r) != nil {
		return Played{}, errRecord
	}
	row, column := c.names(lane)
	return Played{Seats: []Seat{{row, 0, r.RowScore, r.RowFault}, {column, 1, r.ColumnScore, r.ColumnFault}}}, nil
}

func (c *leagueChronicle) Retrace(ctx context.Context, lane int, repeat int64, record []byte, kept *moves.File, w Watcher) error {
	var r matchRecord
	row, column := c.names(lane)
	rounds := c.Rounds
	for _, f := range kept.Faults {
		if row == column { // see league.matchOf
			rounds = min(rounds, f.After)
		}
	}
	switch {
	case json.Unmarshal(record, &r) != nil:
		return errRecord
	case c.seedNumber(row, column, repeat, r.Seed) < 0:
		return errSeed
	case !sameFault(r.RowFault, kept.Fault(0)) || !sameFault(r.ColumnFault, kept.Fault(1)):
		return errFaults
	case kept.Seats != 2 || kept.Turns != rounds:
		return errMoves
	}
	rules, err := c.rules()
	if err != nil {
		return err
	}
	totals, err := rules.retrace(ctx, r.Seed, kept, c.Rounds, w.Round)
	if err != nil {
		return err
	}
	right := matchRecordOf(rules.nature.Game.Denominator(), r.Seed, totals, [2]*fault.Error{})
	r.RowFault, r.ColumnFault = nil, nil
	if r != *right {
		scores := func(r *matchRecord) string {
			return cmp.Or(r.RowExact, r.RowScore.String()) + " and " + cmp.Or(r.ColumnExact, r.ColumnScore.String())
		}
		return fmt.Errorf("its scores are stored as %.100s, but its moves give %s", scores(&r), scores(right))
	}
	return nil
}

// A script plays both roles, since a match asks for row's action and then column's.
type script struct {
	*moves.Reader
	rounds int
}

func (s *script) Act(v *repeated.View) int {
	if v.Played() == s.rounds {
		return -1 // which ends the match
	}
	return s.Next()
}

// retrace returns the scores times the game's denominator. A stand-in's choices are among the moves,
// and are not drawn again: they come from the faulty agent's stream, after whatever that agent drew.
func (r *retraceRules) retrace(ctx context.Context, seed random.Seed, kept *moves.File, rounds int, watch func(RetracedRound)) ([2]*big.Int, error) {
	totals, faults := [2]*big.Int{new(big.Int), new(big.Int)}, [2]*moves.Fault{kept.Fault(0), kept.Fault(1)}
	s, played := &script{kept.Reader(), kept.Turns}, 0
	_, err := r.match.Trace(ctx, seed, s, s, func(round repeated.Round) {
		payoffs := r.nature.Payoffs[r.nature.Game.Index(round.Outcome)]
		for role, f := range faults {
			if f != nil && played >= f.After {
				payoffs[role] = r.nature.Lowest
			}
			totals[role].Add(totals[role], payoffs[role])
		}
		played++
		if watch != nil {
			watch(r.word(round, payoffs))
		}
	})
	if err == nil && played != kept.Turns {
		err = errMoves
	}
	unplayed := big.NewInt(int64(rounds - played))
	unplayed.Mul(unplayed, r.nature.Lowest)
	return [2]*big.Int{totals[0].Add(totals[0], unplayed), totals[1].Add(totals[1], unplayed)}, err
}

func (r *retraceRules) word(round repeated.Round, payoffs [2]*big.Int) (out RetracedRound) {
	for role, p := range r.players {
		out.Actions[role], out.Chosen[role] = p.Actions[round.Actions[role]], p.Actions[round.Chosen[role]]
		out.Payoffs[role] = report.Number(new(big.Rat).SetFrac(payoffs[role], r.nature.Game.Denominator()))
		if len(p.Types) > 0 {
			out.Types[role] = &p.Types[round.Types[role]].Name
		}
	}
	return out
}
