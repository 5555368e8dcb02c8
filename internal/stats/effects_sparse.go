package stats

import "slices"

// SparseEffects is [Effects] for thousands of members. It keeps the games, so its memory
// grows with those and not with the square of the members.
//
// The effects are the same, found by conjugate gradients. The jackknife takes one
// step from that fit for each group, where [Effects] fits all over again.
type SparseEffects struct {
	members int
	games   []sparseGame
	// shares holds the teams of the games, one after another.
	shares []sparseShare
	losses []sparseLoss
}

// A sparseGame is one game, whose team is the next size of the shares.
type sparseGame struct {
	score       int64
	group, size int32
}

// A sparseShare is a [Share] in half the memory.
type sparseShare struct{ member, seats int32 }

// A sparseLoss is the seats of a member that spoiled a game.
type sparseLoss struct {
	Share
	repeat int64
}

// NewSparseEffects returns an estimator for this many members.
func NewSparseEffects(members int) *SparseEffects { return &SparseEffects{members: members} }

// Observe is [Effects.Observe].
func (e *SparseEffects) Observe(repeat int64, team []Share, score int64) {
	e.games = append(e.games, sparseGame{score, int32(repeat % groups), int32(len(team))})
	for _, s := range team {
		e.shares = append(e.shares, sparseShare{int32(s.Member), int32(s.Seats)})
	}
}

// Lose is [Effects.Lose].
func (e *SparseEffects) Lose(repeat int64, s Share) {
	e.losses = append(e.losses, sparseLoss{s, repeat})
}

func (e *SparseEffects) each(f func(g sparseGame, team []sparseShare)) {
	rest := e.shares
	for _, g := range e.games {
		f(g, rest[:g.size])
		rest = rest[g.size:]
	}
}

// Estimate is [Effects.Estimate]. All effects are nil until there are two games for each member.
func (e *SparseEffects) Estimate(worst float64) []*Jackknife {
	if len(e.games) < 2*e.members {
		return make([]*Jackknife, e.members)
	}
	all, parts := e.sums()
	costs := e.fit(all)
	// By group and member: the sums of seats times residuals, and of squared seats.
	var residuals, squares [groups][]float64
	for g := range groups {
		residuals[g], squares[g] = make([]float64, e.members), make([]float64, e.members)
	}
	allSquares := make([]float64, e.members)
	e.each(func(g sparseGame, team []sparseShare) {
		residual := float64(g.score) - predict(team, costs)
		for _, s := range team {
			residuals[g.group][s.member] += float64(float64(s.seats) * residual)
			squares[g.group][s.member] += float64(s.seats * s.seats)
			allSquares[s.member] += float64(s.seats * s.seats)
		}
	})
	// The fit has absorbed a share of each residual, which would come back if the group were left out.
	unabsorbed := 1 - float64(e.members)/float64(len(e.games))
	scale := float64(unabsorbed * e.contrast())
	return jackknifeEffects(all, parts, func(leftOut int) []float64 {
		fitted := all.fitted()
		moved := make([]float64, len(fitted))
		for i, m := range fitted {
			moved[i] = costs[m]
			if leftOut != noGroup {
				moved[i] -= residuals[leftOut][m] / (allSquares[m] - squares[leftOut][m]) / scale
			}
		}
		return all.effectsOf(fitted, moved, worst)
	})
}

// contrast returns the share of a member's squared seats that tells it from the average member.
// It is less than 1, since members play together.
func (e *SparseEffects) contrast() float64 {
	var squares, products int64
	e.each(func(_ sparseGame, team []sparseShare) {
		var seats int64
		for _, s := range team {
			products += 2 * seats * int64(s.seats)
			squares += int64(s.seats) * int64(s.seats)
			seats += int64(s.seats)
		}
	})
	return 1 - float64(products)/float64(squares)/float64(e.members-1)
}

// sums returns those of all the games and of each group, without their products.
func (e *SparseEffects) sums() (all *normalSums, parts []*normalSums) {
	grouped := Effects{members: e.members, linear: true}
	e.each(func(g sparseGame, team []sparseShare) {
		sums := grouped.part(int64(g.group))
		sums.games++
		sums.total += g.score
		for _, s := range team {
			sums.seats += int64(s.seats)
			sums.held[s.member] += int64(s.seats)
			sums.moments[s.member] += int64(s.seats) * g.score
		}
	})
	for _, l := range e.losses {
		grouped.Lose(l.repeat, l.Share)
	}
	return grouped.total(), grouped.parts
}

// fit returns each member's cost, by conjugate gradients on the normal equations.
// It starts from the mean cost, at which it leaves whatever the games do not determine.
func (e *SparseEffects) fit(all *normalSums) []float64 {
	// Random teams make the equations so well conditioned that a few dozen steps do.
	const mostSteps, tolerance = 1000, 1e-24
	costs := slices.Repeat([]float64{float64(all.total) / float64(all.seats)}, e.members)
	residual := e.multiply(costs)
	for m, moment := range all.moments {
		residual[m] = float64(moment) - residual[m]
	}
	direction, size := slices.Clone(residual), dot(residual, residual)
	enough := tolerance * max(size, 1)
	for step := 0; step < mostSteps && size > enough; step++ {
		image := e.multiply(direction)
		length := size / dot(direction, image)
		for m := range costs {
			costs[m] += float64(length * direction[m])
			residual[m] -= float64(length * image[m])
		}
		before := size
		size = dot(residual, residual)
		for m := range direction {
			direction[m] = residual[m] + float64(size/before*direction[m])
		}
	}
	return costs
}

// multiply applies the matrix of the normal equations to some costs.
func (e *SparseEffects) multiply(costs []float64) []float64 {
	product := make([]float64, e.members)
	e.each(func(_ sparseGame, team []sparseShare) {
		score := predict(team, costs)
		for _, s := range team {
			product[s.member] += float64(float64(s.seats) * score)
		}
	})
	return product
}

func predict(team []sparseShare, costs []float64) (score float64) {
	for _, s := range team {
		score += float64(float64(s.seats) * costs[s.member])
	}
	return score
}

// dot rounds each product, so that no CPU fuses them.
func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}
