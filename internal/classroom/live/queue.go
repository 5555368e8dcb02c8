package live

import (
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/sweep"
)

// mostProcesses of the house's programs run at once, whatever the memory budget allows.
const mostProcesses = 64

// A queue holds the games that have not begun. A game takes all that it needs at
// once or else nothing, so none waits while it holds a seat. It is for one goroutine.
type queue struct {
	hub   *Hub
	left  int
	seats map[string]*supply // by entrant
	// processes are the house's, and threads are for games with no laptop.
	processes, threads *supply
	supplies           []*supply
	groups             map[string]*group
}

// A supply is something that games share, such as one laptop's seats.
type supply struct {
	desk           *desk // nil if it is the server's
	capacity, used int
	// wanted is by the games that have not begun.
	wanted int
	groups []*group
}

// A group is the games that need the same things.
type group struct {
	claims  []claim
	jobs    []sweep.Span
	running int
}

type claim struct {
	*supply
	amount int
}

func newQueue(h *Hub) *queue {
	q := &queue{hub: h, seats: map[string]*supply{}, groups: map[string]*group{}}
	q.processes, q.threads = q.supply(nil, mostProcesses), q.supply(nil, runtime.GOMAXPROCS(0))
	return q
}

func (q *queue) supply(d *desk, capacity int) *supply {
	s := &supply{desk: d, capacity: capacity}
	q.supplies = append(q.supplies, s)
	return s
}

func (q *queue) add(job sweep.Span, d protocol.Demand) {
	slices.Sort(d.Laptops)
	key := fmt.Sprintf("%d%q", d.Processes, d.Laptops)
	g := q.groups[key]
	if g == nil {
		g = &group{claims: q.claims(d)}
		q.groups[key] = g
		for _, c := range g.claims {
			c.groups = append(c.groups, g)
		}
	}
	for _, c := range g.claims {
		c.wanted += c.amount
	}
	g.jobs, q.left = append(g.jobs, job), q.left+1
}

func (q *queue) claims(d protocol.Demand) (all []claim) {
	for i, entrant := range d.Laptops {
		if q.seats[entrant] == nil {
			q.seats[entrant] = q.supply(q.hub.desk(entrant), q.hub.matches)
		}
		if i == 0 || entrant != d.Laptops[i-1] {
			all = append(all, claim{supply: q.seats[entrant]})
		}
		all[len(all)-1].amount++
	}
	if all == nil {
		all = append(all, claim{q.threads, 1})
	}
	if d.Processes > 0 {
		q.processes.capacity = min(q.processes.capacity, d.Slots)
		all = append(all, claim{q.processes, d.Processes})
	}
	return all
}

// fits lets a game that needs more than there is, such as a large team, have it all to itself.
func (g *group) fits() bool {
	return len(g.jobs) > 0 && !slices.ContainsFunc(g.claims, func(c claim) bool { return c.used > 0 && c.used+c.amount > c.capacity })
}

// before puts first the group with the fewest games in progress, so that a slow laptop
// fills no more than its share of another's seats. Next is the one whose laptops
// have the most left to play, so that all finish together.
func (g *group) before(other *group, s *supply) bool {
	if g.running != other.running {
		return g.running < other.running
	}
	return g.backlog(s) > other.backlog(s)
}

// backlog leaves out the supply that is being filled, unless it is the only one.
func (g *group) backlog(s *supply) (n int) {
	for _, c := range g.claims {
		if c.supply != s || len(g.claims) == 1 {
			n = max(n, c.wanted)
		}
	}
	return n
}

// startOne starts the best game that uses a supply, and reports whether any could start.
func (q *queue) startOne(s *supply, start func(*group, sweep.Span)) bool {
	now := time.Now()
	absent := func(c claim) bool { return c.desk != nil && !c.desk.ready(now) }
	if s.used >= s.capacity || s.wanted == 0 || absent(claim{supply: s}) {
		return false
	}
	var best *group
	for _, g := range s.groups {
		if g.fits() && (best == nil || g.before(best, s)) && !slices.ContainsFunc(g.claims, absent) {
			best = g
		}
	}
	if best == nil {
		return false
	}
	for _, c := range best.claims {
		c.used, c.wanted = c.used+c.amount, c.wanted-c.amount
	}
	job := best.jobs[0]
	best.jobs, best.running, q.left = best.jobs[1:], best.running+1, q.left-1
	start(best, job)
	return true
}

// startAll gives the supplies a game each in turn, until none can start.
func (q *queue) startAll(start func(*group, sweep.Span)) {
	for more := true; more; {
		more = false
		for _, s := range q.supplies {
			more = q.startOne(s, start) || more
		}
	}
}

// startAfter starts what can follow one of a group's games.
func (q *queue) startAfter(g *group, start func(*group, sweep.Span)) {
	for _, c := range g.claims {
		for q.startOne(c.supply, start) {
		}
	}
}

func (q *queue) release(g *group) {
	g.running--
	for _, c := range g.claims {
		c.used -= c.amount
	}
}
