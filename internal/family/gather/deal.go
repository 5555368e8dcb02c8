package gather

import (
	"slices"
	"strconv"

	"github.com/agon/agon/internal/stats"
	"github.com/agon/agon/random"
)

// fewEntrants is the most among which a deal of mixed teams may fail to tell some apart.
const fewEntrants = 50

// dealGivesEffects reports whether the teams of a mixed tournament, which its metadata
// decides before any game, would give every entrant an effect if none of them faulted.
func dealGivesEffects(metadata []byte) (bool, error) {
	f, err := parseTeamMetadata(metadata)
	if err != nil || len(f.Agents) < 2 {
		return false, err
	}
	if len(f.Agents) > fewEntrants {
		return true, nil
	}
	tally, tried := newTeamTally(f), map[int]bool{}
	for _, v := range f.Settings {
		if tried[v.N] {
			continue
		}
		tried[v.N] = true
		effects, d := stats.NewEffects(len(f.Agents)), dealer{seed: f.Seed, entrants: len(f.Agents), seats: v.N}
		for game := range f.Games {
			effects.Observe(int64(game), tally.share(d.team(game)), 0)
		}
		if slices.Contains(effects.Estimate(0), nil) {
			return false, nil
		}
	}
	return true, nil
}

// A dealer fills the seats of mixed teams from shuffled decks. A deck holds a
// whole team of each entrant, so after each deck all have had as many seats,
// and any team is possible.
type dealer struct {
	seed            random.Seed
	entrants, seats int
	number          int // of the deck in hand
	deck            []int
}

func (d *dealer) team(game int) []int {
	if number := game / d.entrants; d.deck == nil || number != d.number {
		d.number, d.deck = number, d.deck[:0]
		for card := range d.entrants * d.seats {
			d.deck = append(d.deck, card%d.entrants)
		}
		d.seed.Derive("deck", strconv.Itoa(number)).Stream().Shuffle(len(d.deck), func(i, j int) { d.deck[i], d.deck[j] = d.deck[j], d.deck[i] })
	}
	return slices.Clone(d.deck[game%d.entrants*d.seats:][:d.seats])
}

func (f *teamMetadata) newDealer(l teamLane) dealer {
	return dealer{seed: f.Seed, entrants: len(f.Agents), seats: f.Settings[l.setting].N}
}
