package spatial_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial"
)

func build(kind spatial.GraphKind, nodes, degree int, rewire string, seed uint64) *spatial.Graph {
	return testutil.Must(spatial.GraphPlan{Kind: kind, Nodes: nodes, Degree: degree, Rewire: rat(rewire)}.Build(context.Background(), random.NewSeed(seed)))
}

// A graph drops loops and repeats, so its count of edges shows that a generator made none.
func TestEveryPlanGivesItsEdges(t *testing.T) {
	for kind := range spatial.GraphKind(4) {
		for nodes := 2; nodes <= 14; nodes++ {
			for degree := 1; degree < nodes; degree++ {
				if degree%2 == 1 && (kind != spatial.GraphRegular || nodes%2 == 1) {
					continue
				}
				for seed := range uint64(5) {
					g, want := build(kind, nodes, degree, "0.7", seed), nodes*degree/2
					if kind == spatial.GraphScaleFree {
						want -= degree / 2 * (degree/2 + 1) / 2
					}
					plan := spatial.GraphPlan{Kind: kind, Nodes: nodes, Degree: degree}
					if g.Nodes() != nodes || g.Edges() != want || plan.Edges() != want {
						t.Fatalf("%v, %d nodes of degree %d: %d edges, want %d", kind, nodes, degree, g.Edges(), want)
					}
					for i := range nodes {
						oneWay := slices.ContainsFunc(g.Neighbors(i), func(j int) bool { return !slices.Contains(g.Neighbors(j), i) })
						if oneWay || kind <= spatial.GraphRegular && g.Degree(i) != degree {
							t.Fatalf("%v, %d nodes of degree %d: node %d has %v", kind, nodes, degree, i, g.Neighbors(i))
						}
					}
				}
			}
		}
	}
}

// clustering returns the share of pairs of a node's neighbours that are joined.
func clustering(g *spatial.Graph) float64 {
	joined, pairs := 0.0, 0.0
	for i := range g.Nodes() {
		for k, a := range g.Neighbors(i) {
			for _, b := range g.Neighbors(i)[:k] {
				pairs++
				if slices.Contains(g.Neighbors(a), b) {
					joined++
				}
			}
		}
	}
	return joined / pairs
}

func TestGraphsHaveTheirKnownShapes(t *testing.T) {
	if got := build(spatial.GraphRing, 9, 4, "0", 1).Neighbors(1); !slices.Equal(got, []int{0, 2, 3, 8}) {
		t.Errorf("on a ring, node 1 has %v", got)
	}
	// A ring of degree 6 has 3/5, and a triangle outlives the rewiring if all three edges do.
	for g, want := range map[*spatial.Graph]float64{
		build(spatial.GraphSmallWorld, 3000, 6, "0", 1):   0.6,
		build(spatial.GraphSmallWorld, 3000, 6, "0.2", 1): 0.6 * 0.8 * 0.8 * 0.8,
		build(spatial.GraphRegular, 3000, 6, "0", 1):      0,
	} {
		if got := clustering(g); math.Abs(got-want) > 0.025 {
			t.Errorf("clustering %.3f, want %.3f", got, want)
		}
	}
	// With m links from each new node, a share m(m+1) / k(k+1) has degree k or more.
	g := build(spatial.GraphScaleFree, 50000, 4, "0", 1)
	for _, k := range []int{2, 3, 10, 30} {
		n, want := 0.0, 50000*6/float64(k*(k+1))
		for i := range g.Nodes() {
			if g.Degree(i) >= k {
				n++
			}
		}
		if math.Abs(n-want) > 3*math.Sqrt(want) {
			t.Errorf("%v nodes have degree %d or more, want about %.0f", n, k, want)
		}
	}
}

func TestBadGraphs(t *testing.T) {
	for want, plan := range map[string]spatial.GraphPlan{
		"unknown kind of graph": {Kind: 7},
		"is empty":              {},
		"no neighbours":         {Nodes: 5},
		"needs more than 4":     {Nodes: 4, Degree: 4},
		"has an even degree":    {Kind: spatial.GraphScaleFree, Nodes: 9, Degree: 3},
		"an edge with one end":  {Kind: spatial.GraphRegular, Nodes: 9, Degree: 3},
		"an edge is rewired":    {Kind: spatial.GraphSmallWorld, Nodes: 9, Degree: 2, Rewire: rat("2")},
		"nodes is past":         {Nodes: spatial.MaxNodes + 1, Degree: 2},
		"edges is past":         {Nodes: spatial.MaxNodes, Degree: 100},
	} {
		wantBadInput(t, spatial.Model{B: rat("1")}.CheckWith(spatial.Options{}, &plan), want)
	}
	_, err := spatial.NewGraph(3, [][2]int{{0, 3}})
	wantBadInput(t, err, "number the nodes from 0 to 2")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for kind := range spatial.GraphKind(4) {
		if _, err := (spatial.GraphPlan{Kind: kind, Nodes: 9, Degree: 2, Rewire: rat("1")}).Build(ctx, random.Seed{}); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled %v graph gave %v", kind, err)
		}
	}
}
