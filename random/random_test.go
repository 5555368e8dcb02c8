package random

import (
	"encoding/json"
	"math"
	"testing"
)

func TestStreamIsSplitMix64(t *testing.T) {
	// From java.util.SplittableRandom(1234567).
	s := Stream{1234567}
	for _, want := range []uint64{6457827717110365317, 3203168211198807973, 9817491932198370423} {
		if got := s.Uint64(); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	}
}

func TestSkipEqualsDrawing(t *testing.T) {
	a, b := NewSeed(3).Stream(), NewSeed(3).Stream()
	for range 1000 {
		a.Uint64()
	}
	b.Skip(1000)
	if *a != *b {
		t.Fatal("Skip(1000) differs from 1000 draws")
	}
}

func TestShuffleIsUniform(t *testing.T) {
	s, counts := NewSeed(1).Stream(), map[[3]int]float64{}
	for range 60000 {
		p := [3]int{0, 1, 2}
		s.Shuffle(3, func(i, j int) { p[i], p[j] = p[j], p[i] })
		counts[p]++
	}
	for p, n := range counts {
		if math.Abs(n-10000) > 400 {
			t.Errorf("%v came %v times in 60000", p, n)
		}
	}
}

func TestSeedText(t *testing.T) {
	const largest = "340282366920938463463374607431768211455"
	for text, want := range map[string]string{"0": "0", " 010 ": "10", "0xFF": "255", largest: largest} {
		seed, err := ParseSeed(text)
		if got, _ := json.Marshal(seed); err != nil || string(got) != `"`+want+`"` {
			t.Errorf("%q gave %s, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "-1", "1.5", "seven", "1_0", "340282366920938463463374607431768211456"} {
		if _, err := ParseSeed(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestSeedsAndStreamsAreDistinct(t *testing.T) {
	root, seen := NewSeed(math.MaxUint64), map[Stream]bool{}
	for _, seed := range []Seed{{}, root, root.Plus(1), root.Derive(), root.Derive("ab", "c"), root.Derive("a", "bc")} {
		streams := make([]Stream, 9)
		seed.Streams(streams)
		if streams[0] != *seed.Stream() {
			t.Error("Stream is not the first of Streams")
		}
		for _, s := range streams {
			if seen[s] {
				t.Fatalf("seed %v repeats a stream", seed)
			}
			seen[s] = true
		}
	}
}

func FuzzParseSeed(f *testing.F) {
	f.Add("0x1f")
	f.Add("123456789012345678901234567890")
	f.Fuzz(func(t *testing.T, text string) {
		if seed, err := ParseSeed(text); err == nil {
			if again, err := ParseSeed(seed.String()); err != nil || again != seed {
				t.Fatalf("%q does not survive printing", text)
			}
		}
	})
}
