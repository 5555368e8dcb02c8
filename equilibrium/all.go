package equilibrium

import (
	"context"
	"math/big"
	"runtime"
	"slices"
	"sync"

	"github.com/agon/agon/equilibrium/internal/polyhedron"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/input"
)

const (
	maxThreads = 1024
	// maxEntries bounds a dictionary, which could otherwise exhaust the memory.
	maxEntries = 1 << 24
	// progressWords is roughly how many words of dictionaries a thread visits
	// between reports, so that they come at a like pace for any size of game.
	progressWords = 1 << 20
)

// Options adjust how [All] works, but never its result.
type Options struct {
	// Threads is the most goroutines to search with. Below 1 it means [runtime.GOMAXPROCS].
	Threads int
	// Progress, if not nil, is told how many bases have been visited and how
	// many equilibria found: often, and once more when the search is complete.
	// The totals are not known in advance. Calls come from any goroutine, one
	// at a time, and hold up the search.
	Progress func(bases, equilibria int64)
}

// All returns the extreme equilibria of a game, of which there is at least one.
// In a nondegenerate game these are all its equilibria. In a degenerate one,
// every other equilibrium is a convex combination of some of them.
//
// They are in descending lexicographic order of the row's probabilities and
// then the column's, each by type and then action.
//
// The time taken grows exponentially with the size of the smaller player. All
// fails only with the context's error, or for a game so large that its
// equations would have some 16 million coefficients.
func All(ctx context.Context, g *game.Game, o Options) ([]Equilibrium, error) {
	f, err := newEnumerableForm(ctx, g)
	if err != nil {
		return nil, err
	}
	threads := min(o.Threads, maxThreads)
	if threads < 1 {
		threads = runtime.GOMAXPROCS(0)
	}
	e := newEnumeration(f, o.Progress)
	matchers, visitors := make([]*matcher, threads), make([]polyhedron.Visitor, threads)
	for i := range threads {
		m := &matcher{enumeration: e, replySet: newMoveSet(e.outer.replier.moves())}
		matchers[i] = m
		visitors[i] = func(d *polyhedron.Dictionary) error { return m.visit(ctx, d) }
	}
	if err := polyhedron.Search(ctx, e.outer.vertex(), visitors...); err != nil {
		return nil, err
	}
	for _, m := range matchers {
		e.bases += m.unreported
	}
	e.report(0)
	slices.SortFunc(e.found, func(a, b Equilibrium) int {
		if ctx.Err() != nil {
			return 0
		}
		return slices.CompareFunc(b.Strategies[:], a.Strategies[:], compareStrategies)
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return e.found, nil
}

// newEnumerableForm is newAgentForm, but refuses a game whose dictionaries would not fit in memory.
func newEnumerableForm(ctx context.Context, g *game.Game) (*agentForm, error) {
	seats := withTypes(g).seats
	row, column := &seats[game.Row], &seats[game.Column]
	if int64(row.moves()+len(column.types))*int64(column.moves()+len(row.types)) > maxEntries {
		return nil, input.Errorf("the game has too many types and actions to list its equilibria; use fewer of either")
	}
	return newAgentForm(ctx, g)
}

// An enumeration visits each vertex of one player's best-response polyhedron.
// The strategies in equilibrium with it form a face of the other's, usually
// empty, and each vertex of that face makes an extreme equilibrium.
//
// This is the first method of Avis, Rosenberg, Savani and von Stengel,
// "Enumeration of Nash equilibria for two-player games", Economic Theory 42
// (2010), here with a simplex of strategies for each type.
type enumeration struct {
	form         *agentForm
	role         game.Role // the outer polyhedron's mixer
	outer, inner *response
	dominance    dominanceTable
	progress     func(bases, equilibria int64)

	mutex sync.Mutex
	// matched holds the outer vertices known to be in equilibria, since a
	// degenerate one can be visited many times.
	matched map[string]bool
	found   []Equilibrium
	bases   int64
}

func newEnumeration(f *agentForm, progress func(bases, equilibria int64)) *enumeration {
	role := game.Row
	if f.seats[game.Column].dimension() < f.seats[game.Row].dimension() {
		role = game.Column
	}
	smaller, larger := &f.seats[role], &f.seats[role.Other()]
	return &enumeration{
		form: f, role: role, progress: progress, matched: map[string]bool{},
		outer: newResponse(smaller, larger), inner: newResponse(larger, smaller), dominance: newDominanceTable(smaller, larger),
	}
}

func (e *enumeration) report(bases int64) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.bases += bases
	if e.progress != nil {
		e.progress(e.bases, int64(len(e.found)))
	}
}

// claim reports whether this is the first claim on an outer vertex.
func (e *enumeration) claim(key string) bool {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	first := !e.matched[key]
	e.matched[key] = true
	return first
}

func (e *enumeration) add(found Equilibrium) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.found = append(e.found, found)
}

// A matcher is one thread's part of an enumeration.
type matcher struct {
	*enumeration
	support, replies []int
	replySet         moveSet
	choice           basisChoice
	face             polyhedron.Dictionary
	unreported       int64 // bases visited since the last report
	words            int   // of those bases' dictionaries
}

func (m *matcher) count(d *polyhedron.Dictionary) {
	m.unreported++
	m.words += d.Matrix.Words()
	if m.words >= progressWords {
		m.report(m.unreported)
		m.unreported, m.words = 0, 0
	}
}

// visit finds the equilibria that use a vertex of the outer polyhedron.
func (m *matcher) visit(ctx context.Context, outer *polyhedron.Dictionary) error {
	m.count(outer)
	m.readLabels(outer)
	if m.dominance.dominated(m.support, m.replySet) {
		return nil
	}
	ok, err := m.inner.face(ctx, &m.face, &m.choice, m.replies, m.support)
	if !ok || !m.claim(m.outer.key(outer)) {
		return err
	}
	seen := map[string]bool{}
	return polyhedron.Search(ctx, &m.face, func(inner *polyhedron.Dictionary) error {
		m.count(inner)
		key := m.inner.key(inner)
		if seen[key] {
			return nil
		}
		seen[key] = true
		found, err := m.form.equilibrium(ctx, func(role game.Role, move int) *big.Rat {
			if role == m.role {
				return outer.Value(move)
			}
			return inner.Value(move)
		})
		if err == nil {
			m.add(found)
		}
		return err
	})
}

// readLabels notes the moves that a vertex makes and the best replies to it.
func (m *matcher) readLabels(d *polyhedron.Dictionary) {
	m.support, m.replies = m.support[:0], m.replies[:0]
	clear(m.replySet)
	for move := range m.outer.mixer.moves() {
		if d.Positive(move) {
			m.support = append(m.support, move)
		}
	}
	for move := range m.outer.replier.moves() {
		if !d.Positive(m.outer.regret(move)) {
			m.replies = append(m.replies, move)
			m.replySet.add(move)
		}
	}
}

// Degenerate reports whether some strategy has more pure best replies than it
// uses actions. With types, it counts those beyond one for each type that can
// occur. Only a degenerate game can have infinitely many equilibria.
//
// The time taken grows exponentially with the size of the game. It fails as [All] does.
func Degenerate(ctx context.Context, g *game.Game) (bool, error) {
	f, err := newEnumerableForm(ctx, g)
	if err != nil {
		return false, err
	}
	search, stop := context.WithCancel(ctx)
	defer stop()
	found := false
	for role := range game.Role(2) {
		mixer, replier := &f.seats[role], &f.seats[role.Other()]
		err = polyhedron.Search(search, newResponse(mixer, replier).vertex(), func(d *polyhedron.Dictionary) error {
			for v := range mixer.moves() + replier.moves() {
				if d.Row(v) > 0 && !d.Positive(v) {
					found = true
					stop()
				}
			}
			return search.Err()
		})
		if found {
			return true, nil
		}
		if err != nil {
			return false, err
		}
	}
	return false, nil
}
