package pattern

import (
	"context"

	"github.com/agon/agon/internal/parallel"
)

// A Verdict is an outcome, and the values of b for which it holds.
type Verdict struct {
	Outcome
	// Alike is the interval in which the fate, period, shift and direction are
	// the same. Identical is the part of it in which every step is the same.
	Alike, Identical Interval
}

// Classify says what becomes of a figure under a rule.
func Classify(ctx context.Context, f Figure, rule Rule, limits Limits) (v Verdict, err error) {
	var s scratch
	scale := newScale(rule)
	a := scale.classes[scale.class(rule.B)]
	if v.Outcome, err = a.follow(ctx, f, limits, &s); err != nil {
		return v, err
	}
	same, before := scale.agreement(), f
	_, err = a.replay(ctx, f, v.Steps, func(t int, f Figure) {
		if t > 0 {
			same.require(before, f)
		}
		before = f
	})
	if err != nil {
		return v, err
	}
	for _, part := range v.Parts {
		same.requireCycle(part)
	}
	ends := [2]int{same.low, same.high}
	for i, way := range []int{-1, 1} {
		for next := ends[i] + way; next >= 0 && next < len(scale.classes); next += way {
			o, err := scale.classes[next].follow(ctx, f, limits, &s)
			if err != nil {
				return v, err
			}
			if !o.alike(v.Outcome) {
				break
			}
			ends[i] = next
		}
	}
	v.Alike, v.Identical = scale.interval(ends[0], ends[1]), same.interval()
	return v, nil
}

// A Range is an interval of b in which a figure's outcomes are alike. Its
// Outcome is that of the lowest b, but with the latest of the transients.
type Range struct {
	Interval
	Outcome
}

// Survey says what becomes of a figure for every b, in order. It ignores the rule's own.
func Survey(ctx context.Context, f Figure, rule Rule, limits Limits, threads int) ([]Range, error) {
	scale := newScale(rule)
	var ranges []Range
	low := 0
	err := parallel.Ordered(ctx, threads, int64(len(scale.classes)), func(ctx context.Context, _ int, class int64) (Outcome, error) {
		return scale.classes[class].follow(ctx, f, limits, new(scratch))
	}, func(class int64, o Outcome) error {
		if len(ranges) == 0 || !o.alike(ranges[len(ranges)-1].Outcome) {
			ranges, low = append(ranges, Range{Outcome: o}), int(class)
		}
		r := &ranges[len(ranges)-1]
		r.Interval, r.Transient = scale.interval(low, int(class)), max(r.Transient, o.Transient)
		return nil
	})
	return ranges, err
}
