package spatial

import (
	"context"
	"strconv"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/spatial/internal/edgelist"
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
	names, edges, err := edgelist.Parse(ctx, source, text)
	if err != nil {
		return nil, err
	}
	return graphOf(ctx, len(names), edges, names)
}

// Name returns what a node was called in its file, or else its number.
func (g *Graph) Name(node int) string {
	if g.names == nil {
		return strconv.Itoa(node)
	}
	return g.names[node]
}
