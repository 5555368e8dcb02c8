// Package edgelist reads the edges of a graph as libraries, archives and spreadsheets write them.
package edgelist

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/spatial/internal/network"
)

// Parse returns the names of the nodes, numbers first and by value, and the edges as places among them.
func Parse(ctx context.Context, source, text string) (names []string, edges []network.Edge, err error) {
	const remedy = "write one edge a line, as its two nodes"
	s := newScanner(text)
	if format := otherFormat(text, s); format != "" {
		return nil, nil, input.Place{Source: source}.Errorf("this is %s, not an edge list; %s", format, remedy)
	}
	l, index := findLayout(&s), map[string]uint32{}
	var top [2][]string // the first rows, from the source's column on
	for s.next() {
		if len(edges)%(1<<16) == 0 && ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		place, fields := input.Place{Source: source, Line: s.line}, s.fields
		if l.header == nil && s.separator == '\t' { // tabs may be there to align
			fields, l.source, l.target = slices.DeleteFunc(fields, func(field string) bool { return field == "" }), 0, 1
		}
		switch {
		case s.unclosed:
			return nil, nil, place.Errorf("a quotation mark is never closed; close it, or remove it")
		case slices.Equal(fields, l.header):
			continue
		case len(fields) <= max(l.source, l.target) || fields[l.source] == "" || fields[l.target] == "":
			return nil, nil, place.Errorf("%s is not an edge, which needs two nodes; %s, and start any other line with #", input.Quote(strings.Join(fields, string(s.separator))), remedy)
		case strings.Contains(fields[l.source], "\n") || strings.Contains(fields[l.target], "\n"):
			return nil, nil, place.Errorf("a node's name runs on to the next line; close its quotation marks on this one")
		case s.attributes && s.separator == blanks && len(fields) > 2:
			return nil, nil, place.Errorf("a node's name has a space in it, so the two nodes cannot be told apart; put commas or tabs between the columns")
		}
		var e network.Edge
		for end, name := range [2]string{plain(fields[l.source]), plain(fields[l.target])} {
			node, known := index[name]
			if !known {
				node = uint32(len(names))
				index[name], names = node, append(names, name)
			}
			e[end] = node
		}
		if len(edges) < len(top) {
			top[len(edges)] = slices.Clone(fields[min(l.source, l.target):])
		}
		edges = append(edges, e)
	}
	if !slices.ContainsFunc(edges, func(e network.Edge) bool { return e[0] != e[1] }) {
		return nil, nil, input.Place{Source: source}.Errorf("the file has no edge between two nodes; %s", remedy)
	}
	skipped := 0
	apart := edges[0][1] == 1 && !slices.ContainsFunc(edges[1:], func(e network.Edge) bool { return min(e[0], e[1]) < 2 })
	if l.header == nil && apart && isHeader(top[0], top[1], names[2:]) {
		edges, skipped = edges[1:], 2
	}
	return sortNodes(names, skipped, edges), edges, nil
}

// plain returns a name, as a whole number if it is one that numpy or pandas wrote as a float.
func plain(name string) string {
	_, decimals, ok := strings.Cut(name, ".")
	if !ok || decimals == "000" || !isNumber(name) { // 1.000 may be a thousand
		return name
	}
	if value, _ := strconv.ParseFloat(name, 64); value == math.Trunc(value) && math.Abs(value) < 1<<53 {
		return strconv.FormatInt(int64(value), 10)
	}
	return name
}

// sortNodes returns the names in order, less the first few, and renumbers the edges to match.
func sortNodes(names []string, skipped int, edges []network.Edge) []string {
	type node struct {
		value uint64 // past every number for other names
		was   uint32
	}
	nodes := make([]node, 0, len(names))
	for i := skipped; i < len(names); i++ {
		value, err := strconv.ParseUint(names[i], 10, 63)
		if err != nil {
			value = 1 << 63
		}
		nodes = append(nodes, node{value, uint32(i)})
	}
	slices.SortFunc(nodes, func(a, b node) int {
		if a.value != b.value {
			return cmp.Compare(a.value, b.value)
		}
		return strings.Compare(names[a.was], names[b.was])
	})
	sorted, now := make([]string, len(nodes)), make([]uint32, len(names))
	for i, n := range nodes {
		sorted[i], now[n.was] = strings.Clone(names[n.was]), uint32(i) // a clone lets the file's text go
	}
	for k, e := range edges {
		edges[k] = network.Edge{now[e[0]], now[e[1]]}
	}
	return sorted
}
