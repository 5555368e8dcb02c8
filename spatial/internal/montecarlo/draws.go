package montecarlo

import (
	"math/bits"

	"github.com/agon/agon/random"
)

// A fraction is 64 random bits, read as a number below 1. One is enough for a whole
// update: each choice takes the leading digits, and passes on the rest.
type fraction uint64

// pick returns a number below n, and what is left of the fraction.
func (t fraction) pick(n int) (int, fraction) {
	hi, lo := bits.Mul64(uint64(t), uint64(n))
	return int(hi), fraction(lo)
}

// below is pick for a number that may not fit in an int.
func (t fraction) below(n int64) int64 {
	hi, _ := bits.Mul64(uint64(t), uint64(n))
	return int64(hi)
}

// A chance is a probability, as a multiple of 2^-31.
type chance uint32

const certain chance = 1 << 31

func chanceOf(p float64) chance { return chance(float64(min(max(p, 0), 1)*float64(certain)) + 0.5) }

// sample returns a value that is below any chance with just that probability.
func (t fraction) sample() chance { return chance(t >> 33) }

// A wyrand is a state of the wyrand generator. It gives each update of a run its own fraction,
// so that the order of work is free. It takes one multiplication to SplitMix64's two.
type wyrand uint64

const (
	wyrandStep = 0xa0761d6478bd642f
	wyrandMask = 0xe7037ed1a0b428db
)

func (r wyrand) skip(updates uint64) wyrand { return r + wyrand(updates*wyrandStep) }

func (r wyrand) first() fraction {
	hi, lo := bits.Mul64(uint64(r), uint64(r)^wyrandMask)
	return fraction(hi ^ lo)
}

func (r wyrand) at(update uint64) fraction { return r.skip(update).first() }

// The generators are all the sources of chance in a run.
type generators struct {
	updates, mutations wyrand
	more               random.Stream
}

func newGenerators(seed random.Seed) generators {
	var streams [3]random.Stream
	seed.Streams(streams[:])
	return generators{wyrand(streams[0].State()), wyrand(streams[1].State()), streams[2]}
}

// stream serves an update that needs more than its fraction. It starts at a random place.
func (d *generators) stream(update uint64) random.Stream {
	s := d.more
	s.Skip(uint64(d.updates.at(update)))
	return s
}
