package repeated

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"strconv"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/random"
)

// roundRobinMetadata is all that standings need beside the scores. It is stored.
type roundRobinMetadata struct {
	Game        string            `json:"game"`
	Seed        random.Seed       `json:"seed"`
	Rounds      int               `json:"rounds"`
	Noise       *big.Rat          `json:"noise"`
	Repeats     int               `json:"repeats"`
	SelfPlay    bool              `json:"self_play"`
	RetireAfter int               `json:"retire_after"`
	Entrants    []entrantMetadata `json:"entrants"`
	// Unit is the payoffs' common denominator, and Range their extremes.
	Unit     *big.Int   `json:"unit"`
	Range    [2]float64 `json:"range"`
	Decimals int        `json:"decimals"`
	// Expected holds each lane's true mean payoffs a round, by role, or nil. It is empty if none is known.
	Expected []*[2]float64 `json:"expected,omitempty"`
	Sampling
	LaterSeeds tournament.LaterSeeds `json:"later_seeds,omitempty"`
}

func parseMetadata(data []byte) (f roundRobinMetadata, _ error) {
	if err := json.Unmarshal(data, &f); err != nil {
		return f, err
	}
	if f.Unit == nil || f.Unit.Sign() <= 0 || f.Noise == nil || f.Rounds < 1 || f.Opponents < 0 || f.House < 0 {
		return f, errors.New("a tournament's rules are missing")
	}
	return f, nil
}

// schedules reports whether a meeting plays one of its two seatings.
func (m *roundRobinMetadata) schedules(row, column, seating int) bool {
	return m.Entrants[row].Plays[game.Row] && m.Entrants[column].Plays[game.Column] && (row != column || seating == 0 && m.SelfPlay)
}

// entrantMetadata describes one entrant. Its pairs are by role.
type entrantMetadata struct {
	Name  string  `json:"name"`
	Plays [2]bool `json:"plays"`
	// Certain says that its matches against another such are all the same.
	Certain [2]bool `json:"certain"`
}

func (e entrantMetadata) role() string {
	for _, role := range Roles() {
		if !e.Plays[role.Other()] {
			return role.String()
		}
	}
	return BothRoles
}

// seedNumber returns that of the seed from which a match was played, or -1.
func (m *roundRobinMetadata) seedNumber(row, column string, repeat int64, own random.Seed) int {
	return m.LaterSeeds.Find(m.Seed, own, func(seed random.Seed) random.Seed { return MatchSeed(seed, row, column, int(repeat)) })
}

// A matchRecord is one match of a round robin. It is stored.
type matchRecord struct {
	Seed        random.Seed `json:"seed"`
	RowScore    json.Number `json:"row_score"`
	ColumnScore json.Number `json:"column_score"`
	// The fractions are there if a score is no short decimal.
	RowExact    string       `json:"row_exact,omitempty"`
	ColumnExact string       `json:"column_exact,omitempty"`
	RowFault    *fault.Error `json:"row_fault,omitempty"`
	ColumnFault *fault.Error `json:"column_fault,omitempty"`
}

// matchRecordOf takes the scores times their unit.
func matchRecordOf(unit *big.Int, seed random.Seed, totals [2]*big.Int, faults [2]*fault.Error) *matchRecord {
	score := func(total *big.Int) (json.Number, string) {
		if unit.BitLen() == 1 {
			return json.Number(total.String()), ""
		}
		r := new(big.Rat).SetFrac(total, unit)
		if digits, ok := r.FloatPrec(); ok && digits <= 17 {
			return report.Number(r), ""
		}
		return report.Number(r), num.String(r)
	}
	// A log holds paths and addresses, which differ between machines. The seed brings it back.
	r := &matchRecord{Seed: seed, RowFault: faults[0].Brief(), ColumnFault: faults[1].Brief()}
	r.RowScore, r.RowExact = score(totals[0])
	r.ColumnScore, r.ColumnExact = score(totals[1])
	return r
}

// A matchResult is how one match went. Its pairs are by role.
type matchResult struct {
	seed random.Seed
	// The totals are the scores times the game's denominator. They are in small unless large is set.
	small [2]int64
	large [2]*big.Int
	// times is more than 1 if the result stands for a whole block of matches that have no chance in them.
	times  int64
	faults [2]*fault.Error
	// retired says that the agent forfeited the match, so that its fault is not a new one.
	retired [2]bool
	// files are those that the match keeps, by name.
	files map[string][]byte
}

func (r *matchResult) totals() [2]*big.Int {
	if r.large[0] != nil {
		return r.large
	}
	return [2]*big.Int{big.NewInt(r.small[0]), big.NewInt(r.small[1])}
}

// parseRecord reads a stored match, whose totals have this denominator.
func parseRecord(data []byte, unit *big.Int) (r matchResult, _ error) {
	var stored matchRecord
	if err := json.Unmarshal(data, &stored); err != nil {
		return r, err
	}
	r = matchResult{seed: stored.Seed, times: 1, faults: [2]*fault.Error{stored.RowFault, stored.ColumnFault}}
	// Nearly every match has small whole scores, which take far less time to add.
	row, rowErr := strconv.ParseInt(string(stored.RowScore), 10, 61)
	column, columnErr := strconv.ParseInt(string(stored.ColumnScore), 10, 61)
	if unit.BitLen() == 1 && rowErr == nil && columnErr == nil {
		r.small = [2]int64{row, column}
		return r, nil
	}
	for role, text := range [2]string{cmp.Or(stored.RowExact, string(stored.RowScore)), cmp.Or(stored.ColumnExact, string(stored.ColumnScore))} {
		score, ok := new(big.Rat).SetString(text)
		if !ok {
			return r, fmt.Errorf("the score %q is no number", text)
		}
		r.large[role] = num.Scale(score, unit)
	}
	return r, nil
}
