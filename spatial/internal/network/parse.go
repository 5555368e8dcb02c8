package network

import (
	"context"
	"strings"

	"github.com/agon/agon/internal/input"
)

// ParseEdges returns the names in an edge list, and its edges as places among them.
func ParseEdges(ctx context.Context, source, text string) (names []string, edges []Edge, err error) {
	index := map[string]uint32{}
	line := 0
	for row := range strings.Lines(text) {
		line++
		fields := strings.Fields(strings.ReplaceAll(row, ",", " "))
		if len(fields) == 0 || fields[0][0] == '#' {
			continue
		}
		if len(fields) < 2 {
			return nil, nil, input.Place{Source: source, Line: line}.Errorf("an edge needs two nodes")
		}
		var e Edge
		for k, name := range fields[:2] {
			if _, ok := index[name]; !ok {
				index[name] = uint32(len(names))
				names = append(names, name)
			}
			e[k] = index[name]
		}
		edges = append(edges, e)
	}
	if len(edges) == 0 {
		return nil, nil, input.Place{Source: source}.Errorf("the file has no edges")
	}
	return names, edges, ctx.Err()
}
