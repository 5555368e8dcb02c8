// Package random supplies the seeds and streams that make every result a
// function of its settings and seed.
//
// A run has one [Seed]. Each job derives its own from that and the job's
// identity, and each party to a game draws from its own [Stream] of the job's
// seed. Both steps are one-way (SHA-256, then SipHash, which is quick enough
// to run for every game), so an agent learns nothing about the seed, or about
// another stream, from the numbers that it draws.
package random

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"math/big"
	"math/bits"
	"strings"

	"github.com/dchest/siphash"

	"github.com/agon/agon/internal/input"
)

// A Seed is a whole number of up to 128 bits. The zero Seed is the number 0,
// and is as good as any other.
type Seed struct{ hi, lo uint64 }

// NewSeed returns the seed n.
func NewSeed(n uint64) Seed { return Seed{lo: n} }

// ShortSeed returns a fresh seed of six digits, which is easy to retype, and
// as easy for an agent to find by search.
func ShortSeed() Seed {
	var b [8]byte
	rand.Read(b[:])
	return NewSeed(100_000 + binary.BigEndian.Uint64(b[:])%900_000)
}

// SecretSeed returns a fresh seed of 128 bits, which no agent can find by search.
func SecretSeed() Seed {
	var b [16]byte
	rand.Read(b[:])
	return seedOf(b[:])
}

// ParseSeed reads a seed in decimal, or in hexadecimal after "0x".
func ParseSeed(text string) (Seed, error) {
	digits, base := strings.ToLower(strings.TrimSpace(text)), 10
	if rest, ok := strings.CutPrefix(digits, "0x"); ok {
		digits, base = rest, 16
	}
	var n big.Int
	if len(digits) <= 64 {
		if _, ok := n.SetString(digits, base); ok && n.Sign() >= 0 && n.BitLen() <= 128 {
			return seedOf(n.FillBytes(make([]byte, 16))), nil
		}
	}
	return Seed{}, input.Errorf("%s is not a seed; use a whole number from 0 to 2^128 - 1, such as 7", input.Quote(text))
}

func seedOf(b []byte) Seed {
	return Seed{binary.BigEndian.Uint64(b), binary.BigEndian.Uint64(b[8:])}
}

func (s Seed) appendTo(b []byte) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(b, s.hi), s.lo)
}

// String returns the seed in decimal.
func (s Seed) String() string { return new(big.Int).SetBytes(s.appendTo(nil)).String() }

// MarshalText makes a seed a string in JSON, whose numbers hold too few bits.
func (s Seed) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads what [ParseSeed] does.
func (s *Seed) UnmarshalText(text []byte) error {
	parsed, err := ParseSeed(string(text))
	if err == nil {
		*s = parsed
	}
	return err
}

// Derive returns the seed of the part of a run that the labels name.
func (s Seed) Derive(labels ...string) Seed {
	b := append(s.appendTo(make([]byte, 0, 96)), 'd')
	for _, label := range labels {
		b = append(binary.BigEndian.AppendUint64(b, uint64(len(label))), label...)
	}
	sum := sha256.Sum256(b)
	return seedOf(sum[:])
}

// Plus returns s + n, the seed of the nth repeat. It saves a hash for each
// game; call it on a derived seed, so that the runs of seeds 1 and 2 share nothing.
func (s Seed) Plus(n uint64) Seed {
	lo, carry := bits.Add64(s.lo, n, 0)
	return Seed{s.hi + carry, lo}
}

// Stream returns the seed's first stream.
func (s Seed) Stream() *Stream {
	var first [1]Stream
	s.Streams(first[:])
	return &first[0]
}

// Streams fills dst with the seed's first len(dst) independent streams.
func (s Seed) Streams(dst []Stream) {
	var number [4]byte
	for i := range dst {
		binary.BigEndian.PutUint32(number[:], uint32(i))
		dst[i] = Stream{siphash.Hash(s.hi, s.lo, number[:])}
	}
}
