package kernel

import "github.com/agon/agon/spatial/internal/shape"

// A grade makes a graded plane: it takes each cooperator's bit from one counted
// plane and each defector's from another, and may flip either. Planes are given
// as words from the first.
type grade struct {
	to, cooperator, defector     int
	flipCooperator, flipDefector vector
}

func (g *grade) of(cells, cooperator, defector uint64) uint64 {
	return (cooperator^g.flipCooperator[0])&cells | (defector^g.flipDefector[0])&^cells
}

// grades returns how to make the plan's graded planes for the cells with one rank table.
// A payoff only rises or only falls with the count, so one plane always serves.
func (p *plan) grades(l *rankTable, s shape.Shape) []grade {
	source := func(strategy, rank int) (at int, flip vector) {
		plane := counted([]*rankTable{l}, strategy, rank, false)
		if plane == 0 {
			plane = counted([]*rankTable{l}, strategy, rank, true)
			for i := range flip {
				flip[i] = ^uint64(0)
			}
		}
		return (plane - 1) * s.Plane(), flip
	}
	all := make([]grade, len(p.graded))
	for i, q := range p.graded {
		g := &all[i]
		g.to = (shape.Graded(i) - 1) * s.Plane()
		g.cooperator, g.flipCooperator = source(cooperate, q.cooperator)
		g.defector, g.flipDefector = source(defect, q.defector)
	}
	return all
}

// byRim holds something for each kind of cell or brick: whether it is on the rim
// at the left or right, and whether at the top or bottom.
type byRim[T any] [2][2]T

// A zone is the plan for one kind of brick, with its grades for each kind of cell.
type zone struct {
	*plan
	grades byRim[[]grade]
}

// newZones plans each kind of brick. Cells on the rim can have payoffs that no
// others have, and the bricks without them are spared those clauses.
func newZones(rule *Rule, t *tiling) (zones byRim[*zone]) {
	size := func(i, j int) int { return rule.blockSize(t.x.span(i), t.y.span(j)) }
	ranks := rule.rank(size(0, 0), size(0, 1), size(1, 0), size(1, 1))
	newZone := func(i, j int) *zone {
		z := &zone{plan: newPlan(ranks.tables(size(0, 0), size(0, j), size(i, 0), size(i, j)), rule.Ties)}
		for u := range i + 1 {
			for v := range j + 1 {
				z.grades[u][v] = z.plan.grades(&ranks[size(u, v)], t.shape)
			}
		}
		return z
	}
	corner := newZone(1, 1)
	if len(corner.graded) == 0 || size(0, 0) == size(1, 1) {
		return byRim[*zone]{{corner, corner}, {corner, corner}}
	}
	return byRim[*zone]{{newZone(0, 0), newZone(0, 1)}, {newZone(1, 0), corner}}
}

// enter returns the brick's zone, after making its graded planes. Those on the
// left remain from the brick before, if that was in the same zone.
func (e *slicedEngine) enter(b *brick, x, y int, last *zone) *zone {
	z := e.zones[e.x.meetsRim(x-1, x+2)][e.y.meetsRim(y-1, y+e.shape.Depth)]
	if len(z.graded) > 0 {
		if z != last {
			e.gradeHalf(z, b.scratch[b.left:], x-1, y)
		}
		e.gradeHalf(z, b.scratch[b.right:], x+1, y)
	}
	return z
}

// gradeHalf makes the graded planes of columns x and x+1, in the brick that starts at row y.
func (e *slicedEngine) gradeHalf(z *zone, planes []uint64, x, y int) {
	s, cells := &e.shape, e.current.bits[e.offset(x, y-1):]
	e.routines.grade(planes, cells, e.stride, z.grades[0][0])
	if e.rule.Wrap {
		return
	}
	for i := range 2 {
		planes, cells := planes[i*s.Column():], cells[i*e.stride:]
		side := e.x.rimAt(x + i)
		if side != nil {
			regrade(planes, cells, s.Depth+2, side[:s.Lanes], z.grades[1][0])
		}
		for k := range e.y.rim {
			end := &e.y.rim[k]
			row := end.place - (y - 1)
			if row < 0 || row >= s.Depth+2 {
				continue
			}
			planes, cells := planes[row*s.Lanes:], cells[row*s.Lanes:]
			regrade(planes, cells, 1, end.tiles[:s.Lanes], z.grades[0][1])
			if side != nil {
				corner := side.and(&end.tiles)
				regrade(planes, cells, 1, corner[:s.Lanes], z.grades[1][1])
			}
		}
	}
	for bank := 1; bank < shape.Banks(len(z.graded)); bank++ {
		e.clearOutside(planes[bank*s.Bank():], x, y)
	}
}

// regrade grades some rows of one column afresh, in the given tiles only.
func regrade(planes, cells []uint64, rows int, tiles []uint64, grades []grade) {
	for word, these := range tiles {
		if these == 0 {
			continue
		}
		for at := word; at < rows*len(tiles); at += len(tiles) {
			own, planes := cells[at], planes[at:]
			for i := range grades {
				g := &grades[i]
				to := &planes[g.to]
				*to ^= (*to ^ g.of(own, planes[g.cooperator], planes[g.defector])) & these
			}
		}
	}
}
