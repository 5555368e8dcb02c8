package gather

import (
	"encoding/json"
	"iter"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// A Set holds numbers from 1 to [MaxPlayers]: ids, or units. It is a plain
// value, like an int: a copy shares nothing, == compares members, and the zero
// Set is empty.
type Set struct {
	words [MaxPlayers / 64]uint64 // i is bit i-1
}

// wordsFor returns how many words of a Set the numbers 1 to n take.
func wordsFor(n int) int { return (n + 63) / 64 }

// SetOf returns the set of these numbers. It panics if one is out of range.
func SetOf(members ...int) Set {
	var s Set
	for _, i := range members {
		s.add(i)
	}
	return s
}

func (s *Set) add(i int) { s.words[uint(i-1)/64] |= 1 << (uint(i-1) % 64) }

// Has reports whether i is in s.
func (s Set) Has(i int) bool {
	bit := uint(i - 1)
	return bit < MaxPlayers && s.words[bit/64]>>(bit%64)&1 != 0
}

// Empty reports whether s has no members.
func (s Set) Empty() bool { return s == Set{} }

// Len returns the number of members.
func (s Set) Len() int {
	n := 0
	for _, w := range &s.words {
		n += bits.OnesCount64(w)
	}
	return n
}

// Union returns the numbers that are in s or t.
func (s Set) Union(t Set) Set {
	for i := range s.words {
		s.words[i] |= t.words[i]
	}
	return s
}

// Intersect returns the numbers that are in both s and t.
func (s Set) Intersect(t Set) Set {
	for i := range s.words {
		s.words[i] &= t.words[i]
	}
	return s
}

// Minus returns the numbers that are in s but not in t.
func (s Set) Minus(t Set) Set {
	for i := range s.words {
		s.words[i] &^= t.words[i]
	}
	return s
}

// All yields the members in rising order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, w := range &s.words {
			for ; w != 0; w &= w - 1 {
				if !yield(64*i + bits.TrailingZeros64(w) + 1) {
					return
				}
			}
		}
	}
}

// String returns the members, as in "{1, 4}".
func (s Set) String() string {
	var members []string
	for i := range s.All() {
		members = append(members, strconv.Itoa(i))
	}
	return "{" + strings.Join(members, ", ") + "}"
}

// MarshalJSON writes the members as an array, in rising order.
func (s Set) MarshalJSON() ([]byte, error) { return json.Marshal(slices.AppendSeq([]int{}, s.All())) }
