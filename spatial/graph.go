package spatial

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"io"
	"math/big"
	"slices"
	"strconv"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial/internal/edgelist"
	"github.com/agon/agon/spatial/internal/network"
)

// Limits on graphs. Later versions may raise them.
const (
	MaxNodes = MaxSide // a graph's strategies are one row
	MaxEdges = 1 << 29
)

// A Graph says who neighbours whom, in place of a lattice's neighbourhood. It is
// undirected, has no loops or repeated edges, and never changes. The strategies
// of its nodes are a [Lattice] of one row, in which node i is the cell (i, 0).
type Graph struct {
	net   *network.Network
	names []string
	// unused names the columns of its file that were left out.
	unused []string
}

// NewGraph returns the graph with these edges between nodes numbered from 0.
// It drops loops and repeats.
func NewGraph(nodes int, edges [][2]int) (*Graph, error) {
	if err := checkGraphSize(nodes, int64(len(edges))); err != nil {
		return nil, err
	}
	list := make([]network.Edge, len(edges))
	for k, e := range edges {
		if min(e[0], e[1]) < 0 || max(e[0], e[1]) >= nodes {
			return nil, input.Errorf("an edge joins %d and %d; number the nodes from 0 to %d", e[0], e[1], nodes-1)
		}
		list[k] = network.Edge{uint32(e[0]), uint32(e[1])}
	}
	return graphOf(context.Background(), nodes, list)
}

func graphOf(ctx context.Context, nodes int, edges []network.Edge) (*Graph, error) {
	net, err := network.Graph(ctx, nodes, edges)
	if err != nil {
		return nil, err
	}
	return &Graph{net: net}, nil
}

func checkGraphSize(nodes int, edges int64) error {
	switch {
	case nodes < 1:
		return input.Errorf("a graph of %d nodes is empty; give it at least 1", nodes)
	case nodes > MaxNodes:
		return input.Errorf("a graph of %d nodes is past the limit of %d", nodes, MaxNodes)
	case edges > MaxEdges:
		return input.Errorf("a graph of %d edges is past the limit of %d; lower the nodes or the degree", edges, MaxEdges)
	}
	return nil
}

// Nodes returns the number of nodes.
func (g *Graph) Nodes() int { return g.net.Nodes }

// Edges returns the number of edges.
func (g *Graph) Edges() int { return len(g.net.To) / 2 }

// Degree returns the number of a node's neighbours.
func (g *Graph) Degree(node int) int { return g.net.Degree(uint32(node)) }

// Neighbors returns a node's neighbours in rising order.
func (g *Graph) Neighbors(node int) []int {
	around := make([]int, 0, g.Degree(node))
	for j := range g.net.Around(uint32(node)).All() {
		around = append(around, int(j))
	}
	return around
}

// A GraphKind is a family of graphs.
type GraphKind int

const (
	GraphRing       GraphKind = iota // each node joins the Degree/2 nearest on either side
	GraphRegular                     // random, with the same degree at every node
	GraphSmallWorld                  // a ring with some edges moved (Watts and Strogatz, 1998)
	GraphScaleFree                   // grown by preferential attachment (Barabási and Albert, 1999)
)

// Names returns the name of every value, in order.
func (GraphKind) Names() []string { return []string{"ring", "regular", "small-world", "scale-free"} }

func (k GraphKind) String() string { return nameOf(k) }

// MarshalText returns the value's name.
func (k GraphKind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads a name, in any letter case.
func (k *GraphKind) UnmarshalText(text []byte) error { return parseName(k, "kind of graph", text) }

// A GraphPlan describes a graph, and can be checked before the work of building it.
type GraphPlan struct {
	Kind   GraphKind
	Nodes  int
	Degree int      // the mean, which a scale-free graph nears as it grows
	Rewire *big.Rat // of a small world: the probability that an edge is moved
}

// Check refuses a plan that no graph fits.
func (p GraphPlan) Check() error {
	if err := cmp.Or(checkNamed(p.Kind, "kind of graph"), checkGraphSize(p.Nodes, 0)); err != nil {
		return err
	}
	switch {
	case p.Degree < 1:
		return input.Errorf("a degree of %d leaves the nodes with no neighbours; write 2 or more", p.Degree)
	case p.Degree >= p.Nodes:
		return input.Errorf("a degree of %d needs more than %d nodes; lower the degree or add nodes", p.Degree, p.Nodes)
	case p.Kind != GraphRegular && p.Degree%2 != 0:
		return input.Errorf("a %v graph has an even degree, not %d; write %d", p.Kind, p.Degree, max(2, p.Degree-1))
	case p.Degree%2 != 0 && p.Nodes%2 != 0:
		return input.Errorf("%d nodes of degree %d leave an edge with one end; make one of the two even", p.Nodes, p.Degree)
	case p.Kind == GraphSmallWorld && (p.Rewire == nil || !num.IsProbability(p.Rewire)):
		return input.Errorf("a small world needs the probability that an edge is rewired; write one from 0 to 1, such as 0.1")
	}
	return checkGraphSize(p.Nodes, int64(p.Nodes)*int64(p.Degree)/2)
}

// Edges returns the number of edges, which is the same for every seed.
func (p GraphPlan) Edges() int {
	if links := p.Degree / 2; p.Kind == GraphScaleFree {
		return links*(links+1)/2 + links*(p.Nodes-links-1)
	}
	return p.Nodes * p.Degree / 2
}

// Build returns the graph that the plan and the seed decide. A random one may be in several pieces.
func (p GraphPlan) Build(ctx context.Context, seed random.Seed) (*Graph, error) {
	err := p.Check()
	if err != nil {
		return nil, err
	}
	var edges []network.Edge
	switch draws := seed.Derive("spatial", "graph").Stream(); p.Kind {
	case GraphRing:
		edges = network.Ring(p.Nodes, p.Degree)
	case GraphRegular:
		edges, err = network.Regular(ctx, p.Nodes, p.Degree, draws)
	case GraphSmallWorld:
		edges, err = network.SmallWorld(ctx, p.Nodes, p.Degree, num.Float(p.Rewire), draws)
	case GraphScaleFree:
		edges, err = network.ScaleFree(ctx, p.Nodes, p.Degree, draws)
	}
	if err != nil {
		return nil, err
	}
	return graphOf(ctx, p.Nodes, edges)
}

// maxEdgeListBytes limits a graph's file, packed or unpacked: room for about 15 million edges.
const maxEdgeListBytes = 256 << 20

// ReadGraph reads a file as [ParseGraph] does.
func ReadGraph(ctx context.Context, path string) (*Graph, error) {
	data, err := input.ReadFile(path, maxEdgeListBytes)
	if err != nil {
		return nil, err
	}
	return ParseGraph(ctx, path, data)
}

// ParseGraph reads an edge list: one edge a line, as the names or numbers of its
// two nodes, with spaces, tabs, commas or semicolons between. It skips comments,
// a header, further columns, loops and repeats. It unpacks gzip, and
// refuses a file that seems to be of another format. Errors name source.
//
// Nodes are numbered from 0 in the order of their names, numbers first and by
// value, so the order of the lines does not matter.
func ParseGraph(ctx context.Context, source string, data []byte) (*Graph, error) {
	data, err := unpack(data)
	if err != nil {
		return nil, input.Place{Source: source}.Errorf("this gzip file is damaged or cut short (%v); fetch it again", err)
	}
	if len(data) > maxEdgeListBytes {
		return nil, input.TooLarge(source, maxEdgeListBytes)
	}
	text, err := input.Text(source, data)
	if err != nil {
		return nil, input.Errorf("%v, or unpack it if it is an archive such as .zip, .tar.gz or .bz2", err)
	}
	list, err := edgelist.Parse(ctx, source, text)
	if err != nil {
		return nil, err
	}
	g, err := graphOf(ctx, len(list.Names), list.Edges)
	if err != nil {
		return nil, err
	}
	g.names, g.unused = list.Names, list.Unused
	return g, nil
}

// unpack returns what a gzip file holds, up to one byte past the limit, and any other data as it is.
func unpack(data []byte) ([]byte, error) {
	if !bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		return data, nil
	}
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(r, maxEdgeListBytes+1))
}

// Name returns what a node was called in its file, or else its number.
func (g *Graph) Name(node int) string {
	if g.names == nil {
		return strconv.Itoa(node)
	}
	return g.names[node]
}

// UnusedColumns names the columns of the graph's file that hold no node, such as one of weights.
func (g *Graph) UnusedColumns() []string { return slices.Clone(g.unused) }
