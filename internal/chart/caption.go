package chart

import (
	"fmt"
	"strings"

	"github.com/agon/agon/internal/report"
)

// The kinds of captioned chart that a tournament has. They are values of the flag --plot.
const (
	StandingsKind  = "standings"
	HeadToHeadKind = "head-to-head"
)

// Sentences that many captions have.
const (
	BarsCaption  = "Bars are 95% intervals."
	ApartCaption = "Each panel has its own scale."
)

// maxRows is about as many rows as a chart of dots can show.
const maxRows = 60

// A Captioned is a chart with its title and caption.
type Captioned struct {
	// Kind is a value of the flag --plot.
	Kind, Title, Caption string
	Chart                Chart
}

// Inline lays the chart out without its title and caption, for a page that shows them itself.
func (c Captioned) Inline(width float64) *Figure {
	return c.Chart.Figure(Layout{Width: width, Title: c.Title, Inline: true})
}

// Figure lays the chart out to stand alone.
func (c Captioned) Figure() *Figure {
	return c.Chart.Figure(Layout{Width: 800, Title: c.Title, Subtitle: c.Caption})
}

// EstimateOf returns the estimate with this mean and interval, either of which may be unknown.
func EstimateOf(mean *float64, interval *[2]float64) Estimate {
	e := Unknown()
	if mean != nil {
		e.Mean = *mean
	}
	if interval != nil {
		e.Low, e.High = interval[0], interval[1]
	}
	return e
}

// Standings returns a chart of dots. It cuts short any group that would make the chart too long.
func Standings(title, caption string, dots Dots) Captioned {
	most, longest := max(maxRows/len(dots.Groups), 20), 0
	for i, g := range dots.Groups {
		dots.Groups[i].Rows = g.Rows[:min(len(g.Rows), most)]
		longest = max(longest, len(g.Rows))
	}
	if dots.Apart && len(dots.Groups) > 1 {
		caption += " " + ApartCaption
	}
	if longest > most {
		caption += fmt.Sprintf(" It shows the first %d of %s.", most, report.Grouped(longest))
	}
	return Captioned{StandingsKind, title, caption, dots}
}

// IntervalCaption returns the caption that explains some intervals, if there are any to see. Given no caption, it states the widest interval.
func IntervalCaption(grids []Grid, caption string) string {
	widest, lacking := Unknown(), false
	for _, g := range grids {
		g.Each(func(e Estimate) {
			if !e.Bounded() {
				lacking = lacking || e.Known()
			} else if !widest.Known() || e.High-e.Low > widest.High-widest.Low {
				widest = e
			}
		})
	}
	switch {
	case !widest.Known():
		return "There are too few repeats for intervals."
	case widest.Low == widest.High:
		caption = "No figure varies between repeats."
	case caption == "":
		_, interval := widest.Text(max(-widest.Low, widest.High))
		caption = "The widest 95% interval is " + interval + "."
	}
	if lacking {
		caption += " Some points have too few repeats for an interval."
	}
	return caption
}

// ShownOf says how many of some things a chart shows, or returns "" if it shows all.
func ShownOf(shown, total int, what string) string {
	if shown == total {
		return ""
	}
	return fmt.Sprintf("It shows %d of %s %s.", shown, report.Grouped(total), what)
}

// Sentences joins the sentences that are not empty.
func Sentences(all ...string) string {
	return strings.Join(strings.Fields(strings.Join(all, " ")), " ")
}

// Spread returns at most so many of the numbers below n, evenly from the first to the last.
func Spread(n, most int) []int {
	chosen := make([]int, min(n, most))
	for i := 1; i < len(chosen); i++ {
		chosen[i] = (i*(n-1) + (len(chosen)-1)/2) / (len(chosen) - 1)
	}
	return chosen
}
