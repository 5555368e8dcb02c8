// Package classify has the commands about finite patterns on an unbounded lattice: the [Classification]
// of one, and the [Search] for those that walk or oscillate. Package pattern does the work.
package classify

import (
	"context"
	"slices"

	"github.com/agon/agon/internal/family/spatial/pattern"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/spatial"

	"github.com/agon/agon/internal/experiment"
	spatialfamily "github.com/agon/agon/internal/family/spatial"
)

const (
	// maxPatternSide bounds the lattice in which a pattern is given.
	maxPatternSide = 1024
	ownBackground  = "auto"
)

// A Classification finds what becomes of a pattern on an unbounded plane.
type Classification struct {
	Pattern    string
	Background string
	Limits     pattern.Limits
	// All asks for every b as well.
	All bool

	run *spatialfamily.Lattice // holds the rule
}

// NewClassification returns a classification with the default settings.
func NewClassification() *Classification {
	return &Classification{Background: ownBackground, Limits: pattern.Limits{Steps: 2000, Spread: 200}, run: spatialfamily.NewLattice()}
}

// Settings makes Classification an [experiment.Experiment].
func (c *Classification) Settings() []*setting.Setting {
	return slices.Concat([]*setting.Setting{
		setting.Text(&c.Pattern, "init", "PATTERN", "a pattern's name or file, in place of the argument"),
	}, ruleSettings(c.run), []*setting.Setting{
		setting.Bool(&c.All, "all", "also list what becomes of it for every b").AsMinor(),
		setting.Choice(&c.Background, "background", append([]string{ownBackground}, backgrounds()...), "what surrounds the pattern").AsMinor(),
		setting.Int(&c.Limits.Steps, "steps", 1, 1_000_000, "the most steps to follow it for").AsMinor(),
		setting.Int(&c.Limits.Spread, "spread", 1, maxPatternSide, "the cells by which it must widen to count as growing").AsMinor(),
	})
}

// Arguments makes Classification an [experiment.Experiment].
func (*Classification) Arguments() []string { return nil }

// Run follows the pattern.
func (c *Classification) Run(ctx context.Context, rt experiment.Runtime) (report.Report, error) {
	rule, err := patternRule(c.run)
	if err != nil {
		return nil, err
	}
	r := &classifyReport{Classification: c}
	if r.start, r.background, err = c.findPattern(rt); err != nil {
		return nil, err
	}
	rule.Background = r.background
	rt.Monitor.Begin(0, "")
	if r.result, err = pattern.Classify(ctx, r.start, rule, c.Limits); err == nil && c.All {
		r.ranges, err = pattern.ClassifyAll(ctx, r.start, rule, c.Limits, rt.Threads)
	}
	return r, err
}

func (c *Classification) findPattern(rt experiment.Runtime) (f pattern.Pattern, background spatial.Strategy, err error) {
	if c.Pattern == "" {
		return f, 0, input.Errorf("the pattern is missing; give a file, or a name from agon list patterns")
	}
	patterns := rt.Catalog.Patterns
	if lone, err := spatial.Center(1, 1); err == nil && !patterns.Has(spatialfamily.CenterStart) {
		patterns.Add(spatialfamily.CenterStart, "", lone)
	}
	l, err := experiment.Find("pattern", &patterns, c.Pattern, spatial.ReadPattern)
	if err != nil {
		return f, 0, err
	}
	place := input.Place{Source: input.Line(c.Pattern)}
	width, height := l.Size()
	if max(width, height) > maxPatternSide {
		return f, 0, place.Errorf("a pattern of %d x %d is past the limit of %d cells a side for classifying; cut out the part that matters", width, height, maxPatternSide)
	}
	background = backgroundOf(l)
	if c.Background != ownBackground {
		background = spatial.Strategy(slices.Index(backgrounds(), c.Background))
	}
	f = pattern.New(width, height, func(x, y int) bool { return l.At(x, y) != background })
	switch {
	case len(l.Counts()) > 2:
		return f, 0, place.Errorf("the pattern has more than two strategies; only cooperators and defectors can be classified")
	case f.Cells() == 0:
		return f, 0, place.Errorf("the pattern is all %s, like its background; to set it among %s, add --background %[2]s",
			backgrounds()[background], backgrounds()[1-background])
	}
	return f, background, nil
}

// backgroundOf is the lattice's own, or defectors if they form a frame around cooperators.
func backgroundOf(l *spatial.Lattice) spatial.Strategy {
	width, height := l.Size()
	framed := l.Cooperators() > 0
	for x := range width {
		framed = framed && l.At(x, 0) == spatial.Defect && l.At(x, height-1) == spatial.Defect
	}
	for y := range height {
		framed = framed && l.At(0, y) == spatial.Defect && l.At(width-1, y) == spatial.Defect
	}
	if framed {
		return spatial.Defect
	}
	return l.Background()
}
