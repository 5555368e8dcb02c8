package gather

import (
	"encoding/json"
	"math"
	"math/big"
	"slices"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/stats"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/random"
)

// A playerStanding is one line of the standings, as JSON has it.
// It has no rank or figures if some setting had no game that counted for the entrant.
type playerStanding struct {
	Agent      string       `json:"agent"`
	Rank       *int         `json:"rank"`
	Mean       *json.Number `json:"mean"`
	CI95       *[2]float64  `json:"ci95"`
	Games      int64        `json:"games"`
	Unfinished int64        `json:"unfinished"`
	tournament.FaultRecord
	Median      *float64    `json:"median"`
	MedianCI    *[2]float64 `json:"median_ci95"`
	P95         *float64    `json:"p95"`
	P95CI       *[2]float64 `json:"p95_ci95"`
	OverBound   *float64    `json:"over_bound"`
	OverBoundCI *[2]float64 `json:"over_bound_ci95"`
	Effect      *float64    `json:"effect"`
	EffectCI    *[2]float64 `json:"effect_ci95"`
	// mean is exact, for ranking, and rounded is the nearest float.
	mean    *big.Rat
	rounded *float64
	entrant int
}

// A settingResult is a setting's tally, with what is worked out from it only once.
type settingResult struct {
	*settingTally
	effects []*stats.Jackknife // by entrant; nil where there is no estimate
	risks   []teamRisk         // by entrant
}

func (t *teamTally) result(setting int) *settingResult {
	v := &t.tallies[setting]
	r := &settingResult{settingTally: v, effects: make([]*stats.Jackknife, len(v.entrants))}
	for entrant := range v.entrants {
		r.risks = append(r.risks, t.risk(v, entrant))
	}
	if v.effects != nil {
		r.effects = v.effects.Estimate(float64(v.MaxTurns))
		t.addRisksToEffects(r)
	}
	return r
}

// reference returns the score by which a setting's scores are divided, to be averaged with
// others: the mean bound over fixed starts. It depends on the board alone.
func (v teamSetting) reference() *big.Rat {
	const starts = 1000
	b, total := v.board(), 0
	for seed := range uint64(starts) {
		total += b.Bound(b.Starts(random.NewSeed(seed)))
	}
	return big.NewRat(int64(max(total, starts)), starts)
}

// A scope is the settings that some standings cover. The standings of one setting are in
// turns, and overall standings are in multiples of each setting's reference.
type scope struct {
	results []*settingResult
	overall bool
}

func (s scope) only(keep func(*settingResult) bool) scope {
	s.results = slices.DeleteFunc(slices.Clone(s.results), func(v *settingResult) bool { return !keep(v) })
	return s
}

func (s scope) mixed() scope {
	return s.only(func(v *settingResult) bool { return v.Teams == mixedTeams })
}

// unit returns the turns at a setting that the scope counts as 1.
func (s scope) unit(v *settingResult) *big.Rat {
	if s.overall {
		return v.reference
	}
	return big.NewRat(1, 1)
}

// divisor returns what a setting's figure is divided by, in the scope's average.
func (s scope) divisor(v *settingResult) float64 {
	return num.Float(s.unit(v)) * float64(len(s.results))
}

// mean averages a series over the settings. No setting's series may be empty,
// and its values lie between least and most times that setting's cap.
func (s scope) mean(of func(*settingResult) (*stats.Series, teamRisk), least, most float64) stats.Estimate {
	mean, limit := new(big.Rat), 0.0
	for _, v := range s.results {
		series, _ := of(v)
		part := new(big.Rat).SetFrac(series.Sum(), big.NewInt(series.Len()*int64(len(s.results))))
		mean.Add(mean, part.Quo(part, s.unit(v)))
		limit += float64(v.MaxTurns) / s.divisor(v)
	}
	middle, margins := num.Float(mean), s.margins(of)
	return stats.Estimate{Mean: mean, Low: min(middle, max(least*limit, middle-margins.Down)), High: max(middle, min(most*limit, middle+margins.Up))}
}

// margins returns how far the interval of a [scope.mean] reaches on each side.
func (s scope) margins(of func(*settingResult) (*stats.Series, teamRisk)) stats.Reach {
	if !s.overall {
		series, risk := of(s.results[0])
		margins := series.Margins(risk.nextGame)
		margins.Up += risk.meanBias
		return margins
	}
	// The settings share their games' seeds, so their errors are correlated.
	var sum stats.Jackknife
	for _, v := range s.results {
		series, risk := of(v)
		j := series.Jackknife()
		j.Unseen, j.Bias.Up = risk.nextGame.Over(float64(series.Len()+1)), risk.meanBias
		sum.Add(j, s.divisor(v))
	}
	return sum.Margins()
}

// standings are best first.
func (s scope) standings(t *teamTally) []playerStanding {
	table := make([]playerStanding, len(t.Agents))
	for entrant, name := range t.Agents {
		table[entrant] = s.standing(entrant)
		table[entrant].Agent, table[entrant].Retired = name, t.retired[entrant]
	}
	slices.SortStableFunc(table, byMean)
	for i := range table {
		if i > 0 && byMean(table[i], table[i-1]) == 0 {
			table[i].Rank = table[i-1].Rank
		} else if table[i].mean != nil {
			table[i].Rank = new(i + 1)
		}
	}
	return table
}

// byMean puts entrants that have none last.
func byMean(a, b playerStanding) int {
	switch {
	case a.mean != nil && b.mean != nil:
		return a.mean.Cmp(b.mean)
	case a.mean != nil:
		return -1
	case b.mean != nil:
		return 1
	}
	return 0
}

// score returns the part of an entrant's standing that a ranking needs.
func (s scope) score(entrant int) (p playerStanding) {
	p.entrant, p.FaultRecord = entrant, s.record(entrant)
	complete := true
	for _, v := range s.results {
		e := &v.entrants[entrant]
		p.Games += e.turns.Len()
		p.Unfinished += e.unfinished
		complete = complete && e.turns.Len() > 0
	}
	if !complete {
		return p
	}
	turns := s.mean(func(v *settingResult) (*stats.Series, teamRisk) {
		return &v.entrants[entrant].turns, v.risks[entrant]
	}, 0, 1)
	p.mean, p.Mean, p.CI95 = turns.Mean, new(report.Number(turns.Mean)), &[2]float64{turns.Low, turns.High}
	p.rounded = new(num.Float(p.mean))
	p.Effect, p.EffectCI = s.mixed().effect(entrant)
	return p
}

func (s scope) standing(entrant int) playerStanding {
	p := s.score(entrant)
	if p.mean == nil {
		return p
	}
	scores := stats.Histogram{}
	for _, v := range s.results {
		unit := num.Float(s.unit(v))
		for turns, games := range v.entrants[entrant].histogram {
			scores[turns/unit] += games
		}
	}
	over := s.mean(func(v *settingResult) (*stats.Series, teamRisk) {
		return &v.entrants[entrant].overBound, v.risks[entrant]
	}, s.leastOverBound(), 1)
	p.OverBound, p.OverBoundCI = new(num.Float(over.Mean)), &[2]float64{over.Low, over.High}
	p.Median, p.MedianCI = s.percentile(scores, 50)
	p.P95, p.P95CI = s.percentile(scores, 95)
	return p
}

// leastOverBound is 0, unless a cap is so low that a game can score less than its bound.
func (s scope) leastOverBound() (least float64) {
	for _, v := range s.results {
		least = min(least, 1-float64(max(v.L, v.W)/2)/float64(v.MaxTurns))
	}
	return least
}

func (s scope) record(entrant int) (r tournament.FaultRecord) {
	first := int64(math.MaxInt64)
	for _, v := range s.results {
		e := &v.entrants[entrant]
		r.Faults, r.Forfeits = r.Faults+e.Faults, r.Forfeits+e.Forfeits
		if e.First != nil && e.firstFault < first {
			r.First, first = e.First, e.firstFault
		}
	}
	return r
}

// percentile has no interval overall, where the games are not independent.
func (s scope) percentile(scores stats.Histogram, percent int64) (*float64, *[2]float64) {
	value, low, high := scores.Percentile(percent, 0, float64(s.results[0].MaxTurns))
	if s.overall {
		return &value, nil
	}
	return &value, &[2]float64{low, high}
}

// effect averages an entrant's effects over settings of mixed teams, if it has one at each.
func (s scope) effect(entrant int) (*float64, *[2]float64) {
	var sum stats.Jackknife
	for _, v := range s.results {
		if v.effects[entrant] == nil {
			return nil, nil
		}
		sum.Add(v.effects[entrant], s.divisor(v))
	}
	if len(s.results) == 0 {
		return nil, nil
	}
	margins := sum.Margins()
	return &sum.Value, &[2]float64{sum.Value - margins.Down, sum.Value + margins.Up}
}

// Measures are the means and then the effects: overall if there are several settings, and then in each.
func (t *teamTally) Measures() []experiment.Measure {
	var means, effects []experiment.Measure
	for _, table := range t.report().tables() {
		prefix, labels := "overall_", report.Object{}
		if !table.overall {
			prefix, labels = "", table.results[0].labels()
		} else if len(table.results) < len(t.Settings) {
			continue
		}
		if len(t.Settings) == 1 {
			labels = nil
		}
		for _, p := range slices.SortedFunc(slices.Values(table.Rows), func(a, b playerStanding) int { return a.entrant - b.entrant }) {
			whose := slices.Clip(labels).With("agent", p.Agent)
			if p.mean != nil {
				means = append(means, experiment.Measure{Labels: whose, Name: prefix + "mean", Mean: *p.rounded, Low: p.CI95[0], High: p.CI95[1], Jobs: p.Games})
			}
			if p.Effect != nil {
				effects = append(effects, experiment.Measure{Labels: whose, Name: prefix + "effect", Mean: *p.Effect, Low: p.EffectCI[0], High: p.EffectCI[1], Jobs: p.Games})
			}
		}
	}
	return append(means, effects...)
}
