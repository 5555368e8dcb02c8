package polyhedron

import (
	"context"
	"slices"
	"sync"
)

// savedWords bounds the memory that a walker spends on saved dictionaries.
// Past it, the walker backs up by pivoting again.
const savedWords = 1 << 21

// A Visitor is shown a dictionary at a vertex, and must not change or keep it.
type Visitor func(*Dictionary) error

// Search visits every vertex of the polyhedron of a feasible dictionary; a
// degenerate one perhaps several times, with different bases. Each visitor has
// its own goroutine, and they share the bases among them. An error from one
// must be the context's, which stops them all.
//
// The method is Avis and Fukuda's reverse search. With an objective that is
// best only at the root, the simplex method leads from every basis to the
// root. Those paths form a tree, which is walked outwards with no record of
// the bases seen.
func Search(ctx context.Context, root *Dictionary, visitors ...Visitor) error {
	return search(ctx, root, savedWords, visitors)
}

func search(ctx context.Context, root *Dictionary, budget int, visitors []Visitor) error {
	if err := visitors[0](root); err != nil || len(root.nonbasic) == 1 {
		return err
	}
	root.perturb()
	for j := 1; j < len(root.nonbasic); j++ {
		root.Matrix.SetUnit(0, j, -1)
	}
	t := &searchState{root: root, budget: budget, idle: make(chan *walker, len(visitors))}
	for _, visit := range visitors[1:] {
		t.idle <- &walker{searchState: t, visit: visit}
	}
	(&walker{searchState: t, visit: visitors[0]}).work(ctx, nil, 1)
	t.busy.Wait()
	return ctx.Err()
}

// A searchState is what the walkers of one search share.
type searchState struct {
	root   *Dictionary
	budget int
	idle   chan *walker
	busy   sync.WaitGroup
}

// A step is a basis on a walker's path from the root.
type step struct {
	row, column int // the pivot to the next basis on the path
	next        int // the first column not yet tried
}

// A walker searches subtrees, depth first.
type walker struct {
	*searchState
	visit Visitor
	path  []step
	saved []*Dictionary
}

// work follows a path from the root, searches the subtrees there from the
// given column on, and goes idle. The only error is the context's, which
// search reports.
func (w *walker) work(ctx context.Context, path []step, next int) {
	d := w.spare(0)
	d.copy(w.root)
	for _, s := range path {
		if d.pivot(ctx, s.row, s.column) != nil {
			return
		}
	}
	w.path = append(path, step{next: next})
	if w.descend(ctx, d, 1, w.budget) == nil {
		w.idle <- w
	}
}

func (w *walker) spare(k int) *Dictionary {
	if k == len(w.saved) {
		w.saved = append(w.saved, new(Dictionary))
	}
	return w.saved[k]
}

// descend visits what is below d, the last basis on the path. The first few
// saved dictionaries are in use.
func (w *walker) descend(ctx context.Context, d *Dictionary, inUse, budget int) error {
	depth := len(w.path) - 1
	for w.path[depth].next < len(d.nonbasic) {
		s := w.path[depth].next
		w.path[depth].next++
		r := d.childRow(s)
		if r == none {
			continue
		}
		w.path[depth].row, w.path[depth].column = r, s
		w.share(ctx)

		child, childInUse, childBudget := d, inUse, budget-d.Matrix.Words()
		if childBudget >= 0 {
			child, childInUse = w.spare(inUse), inUse+1
			child.copy(d)
		}
		if err := child.pivot(ctx, r, s); err != nil {
			return err
		}
		if err := w.visit(child); err != nil {
			return err
		}
		w.path = append(w.path, step{next: 1})
		if err := w.descend(ctx, child, childInUse, childBudget); err != nil {
			return err
		}
		w.path = w.path[:depth+1]
		if child == d {
			if err := d.pivot(ctx, r, s); err != nil {
				return err
			}
		}
	}
	return nil
}

// share gives an idle walker, if there is one, the untried columns nearest the
// root, which tend to have the most below them.
func (w *walker) share(ctx context.Context) {
	if len(w.idle) == 0 {
		return
	}
	end := len(w.root.nonbasic)
	depth := slices.IndexFunc(w.path, func(s step) bool { return s.next < end })
	if depth < 0 {
		return
	}
	select {
	case other := <-w.idle:
		path, next := slices.Clone(w.path[:depth]), w.path[depth].next
		w.path[depth].next = end
		w.busy.Go(func() { other.work(ctx, path, next) })
	default:
	}
}

// childRow returns the row on which column s pivots to a child of d, or none.
// From a child, the simplex method comes straight back: it raises the least
// variable that improves the objective.
func (d *Dictionary) childRow(s int) int {
	if d.Matrix.Sign(0, s) >= 0 {
		return none
	}
	r := d.ratioTest(s)
	if r == none {
		return none
	}
	for j := 1; j < len(d.nonbasic); j++ {
		if j != s && d.nonbasic[j] < d.basic[r] && d.Matrix.Cross(0, j, r, s) < 0 {
			return none
		}
	}
	return r
}
