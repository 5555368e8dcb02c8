package pattern

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/spatial"
)

const (
	tumbler = "##. .##"
	glider  = "...# ..## ..## ..## ####"
	rotator = "##.. ####"
)

func TestClassify(t *testing.T) {
	right, left := drawn(glider), symmetry(1).pattern(drawn(glider))
	for _, c := range []struct {
		f     Pattern
		b     string
		among spatial.Strategy
		want  string
	}{
		{drawn(tumbler), "1.2", spatial.Cooperate, "dies 1 0 {0 0} b < 4/3"},
		{drawn(tumbler), "3/2", spatial.Cooperate, "grows toward the lower right 0 0 {0 0} b = 3/2"},
		{drawn("#"), "1.85", spatial.Cooperate, "grows in all directions 0 0 {0 0} b > 9/5"},
		{drawn("#"), "1.1", spatial.Cooperate, "still 0 1 {0 0} 1 <= b < 9/8"},
		{drawn("#"), "1.2", spatial.Cooperate, "oscillates 0 2 {0 0} 9/8 < b < 7/5"},
		{drawn("#"), "2", spatial.Defect, "dies 1 0 {0 0} b > 1"},
		{right, "1.85", spatial.Defect, "walks 0 2 {2 0} 5/3 < b < 2"},
		{union(left.moved(-4, 0), right), "1.85", spatial.Defect, "splits 0 0 {0 0} 5/3 < b < 2 2{-2 0} 2{2 0}"},
		{union(drawn(rotator), right.moved(12, 0), right.moved(12, 9)), "1.85", spatial.Defect, "splits 0 0 {0 0} 5/3 < b < 2 2{2 0} 2{2 0} 4{0 0}"},
		// These are cycles for a hundred steps, but must not be taken to have parted.
		{union(right, left.moved(280, 0)), "1.85", spatial.Defect, "unsettled 0 0 {0 0} 5/3 < b < 2"},
	} {
		v := testutil.Must(Classify(t.Context(), c.f, Rule{B: rat(c.b), Background: c.among}, Limits{100, 60}))
		got := fmt.Sprintln(v.Behavior, v.Growth.Direction(), v.Transient, v.Period, v.Shift, v.Alike)
		for _, part := range v.Parts {
			got += fmt.Sprintf(" %d%v", part.Period(), part.Shift)
		}
		if got = strings.Join(strings.Fields(got), " "); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func (i Interval) contains(b *big.Rat) bool {
	above := func(a, b *big.Rat, closed bool) bool { return a.Cmp(b) > 0 || closed && a.Cmp(b) == 0 }
	return above(b, i.Low, i.LowClosed) && (i.High == nil || above(i.High, b, i.HighClosed))
}

// probes returns values just inside and just outside each end of an interval.
func (i Interval) probes() []*big.Rat {
	past := func(end *big.Rat, up bool) *big.Rat {
		return new(big.Rat).Add(end, big.NewRat(map[bool]int64{true: 1, false: -1}[up], 1e6))
	}
	var all []*big.Rat
	if i.Low.Sign() > 0 || !i.LowClosed {
		all = append(all, i.Low, past(i.Low, !i.LowClosed))
	}
	if i.High != nil {
		all = append(all, i.High, past(i.High, i.HighClosed))
	}
	return all
}

func TestResultsHoldOnALattice(t *testing.T) {
	r, limits, seen := rand.New(rand.NewPCG(3, 3)), Limits{40, 12}, map[Behavior]int{}
	for range 60 {
		rule, f := randomRule(r), randomPattern(r, 4, 4)
		rule.B = big.NewRat(24+r.Int64N(25), 24)
		v := testutil.Must(Classify(t.Context(), f, rule, limits))
		seen[v.Behavior]++
		then := plainSteps(t, rule, f, v.Transient)
		if v.Behavior.Proved() && !plainSteps(t, rule, then, max(1, v.Period)).equal(then.moved(v.Shift.X, v.Shift.Y)) || then.empty() != (v.Behavior == Dies) {
			t.Fatalf("%+v, %v: %+v is not so", rule, f, v)
		}
		if v.Transient > 0 && plainSteps(t, rule, f, v.Transient-1).sameShape(plainSteps(t, rule, f, v.Transient-1+max(1, v.Period))) {
			t.Fatalf("%+v, %v: the transient is less than %d", rule, f, v.Transient)
		}
		ranges, other := testutil.Must(ClassifyAll(t.Context(), f, rule, limits, 2)), rule
		for _, each := range ranges {
			if each.contains(rule.B) != (each.Interval.String() == v.Alike.String()) {
				t.Fatalf("%+v, %v: ClassifyAll has %v, and Classify %v", rule, f, each.Interval, v.Alike)
			}
		}
		for _, other.B = range append(v.Alike.probes(), v.Identical.probes()...) {
			a, b, same := newAutomaton(rule), newAutomaton(other), true
			for step, g := 0, f; step < v.Steps; step++ {
				next := a.step(g, new(scratch))
				same, g = same && b.step(g, new(scratch)).equal(next), next
			}
			alike := testutil.Must(b.follow(t.Context(), f, limits, new(scratch))).alike(v.Outcome)
			if same != v.Identical.contains(other.B) || alike != v.Alike.contains(other.B) {
				t.Fatalf("%+v, %v: b = %v goes against %v or %v", rule, f, other.B, v.Alike, v.Identical)
			}
		}
	}
	if min(seen[Dies], seen[Still], seen[Oscillates], seen[Grows]) == 0 {
		t.Errorf("some behavior was not tried: %v", seen)
	}
}

func TestASplitDatesFromWhenItsPartsAreWhole(t *testing.T) {
	rule := Rule{B: rat("1.85"), Background: spatial.Defect}
	f := union(drawn(glider), symmetry(4).pattern(drawn(glider)).moved(0, 12), drawn("##").moved(-9, 0))
	if v := testutil.Must(Classify(t.Context(), f, rule, Limits{100, 100})); v.Behavior != Splits || v.Transient != 1 || len(v.Parts) != 2 {
		t.Errorf("got %+v", v)
	}
}

func TestCancelIsHeeded(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	rule, limits := Rule{B: rat("1.85")}, Limits{1e6, 1e6}
	_, classify := Classify(ctx, drawn("#"), rule, limits)
	_, all := ClassifyAll(ctx, drawn("#"), rule, limits, 1)
	_, search := Search(ctx, rule, Starts{Box: 8, Most: 1e9}, limits, 1, func(int64) {})
	for _, err := range []error{classify, all, search} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
}
