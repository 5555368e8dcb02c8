package spatial

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/spatial/internal/network"
)

// maxEdgeListBytes limits a graph's file: room for about 15 million edges.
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
// a header, further columns, loops and repeats. Errors name source.
//
// Nodes are numbered from 0 in the order of their names, numbers first and by
// value, so the order of the lines does not matter.
func ParseGraph(ctx context.Context, source string, data []byte) (*Graph, error) {
	if len(data) > maxEdgeListBytes {
		return nil, input.TooLarge(source, maxEdgeListBytes)
	}
	text, err := input.Text(source, data)
	if err != nil {
		return nil, err
	}
	names, edges, err := network.ParseEdges(ctx, source, text)
	if err != nil {
		return nil, err
	}
	return graphOf(ctx, len(names), edges, sortNodes(names, edges))
}

// sortNodes returns the names in order, and renumbers the edges to match.
func sortNodes(names []string, edges []network.Edge) []string {
	type node struct {
		value uint64 // past every number for other names
		was   uint32
	}
	nodes := make([]node, len(names))
	for i, name := range names {
		nodes[i] = node{1 << 63, uint32(i)}
		if name[0] >= '0' && name[0] <= '9' {
			if value, err := strconv.ParseUint(name, 10, 63); err == nil {
				nodes[i].value = value
			}
		}
	}
	slices.SortFunc(nodes, func(a, b node) int {
		if a.value != b.value {
			return cmp.Compare(a.value, b.value)
		}
		return strings.Compare(names[a.was], names[b.was])
	})
	sorted, now := make([]string, len(names)), make([]uint32, len(names))
	for i, n := range nodes {
		sorted[i], now[n.was] = strings.Clone(names[n.was]), uint32(i) // a clone lets the file's text go
	}
	for k, e := range edges {
		edges[k] = network.Edge{now[e[0]], now[e[1]]}
	}
	return sorted
}

// Name returns what a node was called in its file, or else its number.
func (g *Graph) Name(node int) string {
	if g.names == nil {
		return strconv.Itoa(node)
	}
	return g.names[node]
}
