package spatial

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"slices"
	"strconv"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/spatial/internal/edgelist"
)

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
