package stats

import (
	"math"
	"slices"
)

// LeastGames is how many games a member must be in for an estimate of its effect.
// With fewer, an interval from skewed scores misses too often.
const LeastGames = 10

// Effects estimates what each member adds to the score of a team, for each seat
// that it holds. It fits score = sum of seats x cost by least squares, and a
// member's effect is its cost less the mean of all members' costs.
type Effects struct {
	members int
	parts   []*normalSums // by group
	// linear leaves out the products, which [SparseEffects] does without.
	linear bool
}

// A Share is the seats that one member held in a game.
type Share struct{ Member, Seats int }

// normalSums are the exact sums of the normal equations.
type normalSums struct {
	games, seats, total int64
	products            []int64 // of seats, as a lower triangle by rows
	moments             []int64 // of seats and score
	held, lost          []int64 // seats
}

func newNormalSums(members int, linear bool) *normalSums {
	s := &normalSums{moments: make([]int64, members), held: make([]int64, members), lost: make([]int64, members)}
	if !linear {
		s.products = make([]int64, triangle(members))
	}
	return s
}

// triangle returns where a row of a lower triangle starts.
func triangle(row int) int { return row * (row + 1) / 2 }

func (s *normalSums) add(t *normalSums, sign int64) {
	s.games += sign * t.games
	s.seats += sign * t.seats
	s.total += sign * t.total
	for _, pair := range [][2][]int64{{s.products, t.products}, {s.moments, t.moments}, {s.held, t.held}, {s.lost, t.lost}} {
		for i, x := range pair[1] {
			pair[0][i] += sign * x
		}
	}
}

// NewEffects returns an estimator for this many members. Its memory is about
// 400 bytes times the square of that.
func NewEffects(members int) *Effects { return &Effects{members: members} }

func (e *Effects) part(repeat int64) *normalSums {
	part := groupOf(&e.parts, repeat)
	if *part == nil {
		*part = newNormalSums(e.members, e.linear)
	}
	return *part
}

// Observe adds a game, in whose team each member is listed at most once.
func (e *Effects) Observe(repeat int64, team []Share, score int64) {
	s := e.part(repeat)
	s.games++
	s.total += score
	for i, a := range team {
		s.seats += int64(a.Seats)
		s.held[a.Member] += int64(a.Seats)
		s.moments[a.Member] += int64(a.Seats) * score
		for _, b := range team[:i+1] {
			s.products[triangle(max(a.Member, b.Member))+min(a.Member, b.Member)] += int64(a.Seats * b.Seats)
		}
	}
}

// Lose charges a member for its seats in a game that it spoiled. Such a game is
// no part of the fit, so it costs the other members nothing.
func (e *Effects) Lose(repeat int64, s Share) { e.part(repeat).lost[s.Member] += int64(s.Seats) }

// Estimate returns each member's effect, averaged over its seats, where a lost
// seat has the effect of the worst score less the mean score, and at least that
// of any member, so that to spoil a game is never better than to play it badly.
//
// An effect is nil if its member was in too few games. All are nil if the teams
// do not tell the members apart, or would not without some group of games.
func (e *Effects) Estimate(worst float64) []*Jackknife {
	all := e.total()
	return jackknifeEffects(all, e.parts, func(int) []float64 { return all.effects(worst) })
}

// total returns the sums over all groups.
func (e *Effects) total() *normalSums {
	all := newNormalSums(e.members, e.linear)
	for _, part := range e.parts {
		if part != nil {
			all.add(part, 1)
		}
	}
	return all
}

// noGroup stands for the group that is left out of a fit to all the games.
const noGroup = -1

// jackknifeEffects takes each group's sums out of all in turn, and asks for the effects meanwhile.
func jackknifeEffects(all *normalSums, parts []*normalSums, effects func(leftOut int) []float64) []*Jackknife {
	estimates := make([]*Jackknife, len(all.held))
	for m, effect := range effects(noGroup) {
		estimates[m] = &Jackknife{Value: effect}
	}
	for g, part := range parts {
		if part == nil {
			continue
		}
		all.add(part, -1)
		for m, effect := range effects(g) {
			j := estimates[m]
			j.shifts[g], j.used[g] = effect-j.Value, true
			if part.held[m]+part.lost[m] > 0 {
				j.support++
			}
		}
		all.add(part, 1)
	}
	for m, j := range estimates {
		// A long tail on one side is that of a slow team, which may be slower still.
		seen := j.Seen()
		tail := seen.excess()
		j.Unseen = Reach{min(3*tail.Down, seen.Down+tail.Down), min(3*tail.Up, seen.Up+tail.Up)}
		if j.support < LeastGames || math.IsInf(j.Margins().Up, 1) {
			estimates[m] = nil
		}
	}
	return estimates
}

// effects returns NaN for those that the sums do not determine.
func (s *normalSums) effects(worst float64) []float64 {
	fitted := s.fitted()
	costs := s.solve(fitted)
	if slices.ContainsFunc(costs, math.IsNaN) {
		costs = s.anchored().solve(fitted)
	}
	return s.effectsOf(fitted, costs, worst)
}

// fitted lists the members that held a seat in a game that counts.
func (s *normalSums) fitted() (members []int) {
	for m, seats := range s.held {
		if seats > 0 {
			members = append(members, m)
		}
	}
	return members
}

// effectsOf returns every member's effect, given the costs of those that are fitted.
func (s *normalSums) effectsOf(fitted []int, costs []float64, worst float64) []float64 {
	effects, mean := make([]float64, len(s.held)), 0.0
	for _, cost := range costs {
		mean += cost / float64(len(costs))
	}
	loss := worst - float64(s.total)/float64(s.games)
	for i, m := range fitted {
		effects[m] = costs[i] - mean
		loss = max(loss, effects[m])
	}
	for m := range effects {
		lostShare := float64(s.lost[m]) / float64(s.lost[m]+s.held[m])
		effects[m] += float64(lostShare * (loss - effects[m]))
	}
	return effects
}

// anchored adds, for each member that spoiled most of its seats, one seat alone at the mean cost. Two that
// spoil all their games but those with each other cannot be told apart, and must not leave everyone without an effect.
func (s *normalSums) anchored() *normalSums {
	t := newNormalSums(len(s.held), false)
	t.add(s, 1)
	for m, held := range s.held {
		if s.lost[m] > held {
			t.products[triangle(m)+m]++
			t.moments[m] += s.total / s.seats
		}
	}
	return t
}

// solve returns the costs of some members by Cholesky's method, or NaNs if the
// equations are singular. Products are rounded, so that no CPU fuses them.
func (s *normalSums) solve(members []int) []float64 {
	// A pivot that should be zero is left at about 1e-16 of its entry.
	const singular = 1e-10
	factor, costs := make([]float64, triangle(len(members))), make([]float64, len(members))
	less := func(x int64, a, b []float64) float64 {
		rest := float64(x)
		for k := range a {
			rest -= float64(a[k] * b[k])
		}
		return rest
	}
	for i, m := range members {
		row, products := factor[triangle(i):], s.products[triangle(m):]
		for j, other := range members[:i] {
			row[j] = less(products[other], row[:j], factor[triangle(j):]) / factor[triangle(j)+j]
		}
		pivot := less(products[m], row[:i], row)
		row[i] = math.Sqrt(pivot)
		if pivot <= singular*float64(products[m]) {
			row[i] = math.NaN()
		}
		costs[i] = less(s.moments[m], row[:i], costs) / row[i]
	}
	for i := len(members) - 1; i >= 0; i-- {
		costs[i] /= factor[triangle(i)+i]
		for j := range i {
			costs[j] -= float64(factor[triangle(i)+j] * costs[i])
		}
	}
	return costs
}
