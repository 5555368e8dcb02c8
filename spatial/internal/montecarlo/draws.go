package montecarlo

import (
	"math/bits"

	"github.com/agon/agon/random"
)

// A ticket is 64 random bits, read as a fraction of 1. One is enough for a whole
// update: each choice takes the leading digits, and passes on the rest.
type ticket uint64

// pick returns a number below n, and what is left of the ticket.
func (t ticket) pick(n int) (int, ticket) {
	hi, lo := bits.Mul64(uint64(t), uint64(n))
	return int(hi), ticket(lo)
}

// below is pick for a number that may not fit in an int.
func (t ticket) below(n int64) int64 {
	hi, _ := bits.Mul64(uint64(t), uint64(n))
	return int64(hi)
}

// A chance is a probability, as a multiple of 2^-31.
type chance uint32

const certain chance = 1 << 31

func chanceOf(p float64) chance { return chance(float64(min(max(p, 0), 1)*float64(certain)) + 0.5) }

// luck is below a chance with just that probability.
func (t ticket) luck() chance { return chance(t >> 33) }

// A roll holds a ticket for each update of a run, so that the order of work is
// free. It is the wyrand generator, which takes one multiplication to SplitMix64's two.
type roll uint64

const (
	rollStep = 0xa0761d6478bd642f
	rollMask = 0xe7037ed1a0b428db
)

func (r roll) skip(updates uint64) roll { return r + roll(updates*rollStep) }

func (r roll) first() ticket {
	hi, lo := bits.Mul64(uint64(r), uint64(r)^rollMask)
	return ticket(hi ^ lo)
}

func (r roll) at(update uint64) ticket { return r.skip(update).first() }

// dice is all the chance in a run.
type dice struct {
	updates, mutations roll
	more               random.Stream
}

func diceOf(seed random.Seed) dice {
	var streams [3]random.Stream
	seed.Streams(streams[:])
	return dice{roll(streams[0].State()), roll(streams[1].State()), streams[2]}
}

// stream serves an update that needs more than its ticket. It starts at a random place.
func (d *dice) stream(update uint64) random.Stream {
	s := d.more
	s.Skip(uint64(d.updates.at(update)))
	return s
}
