// Package edgelist reads the edges of a graph as libraries, archives and spreadsheets write them.
package edgelist

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/spatial/internal/network"
)

// missingValue is what programs write for none. Among names, as against numbers, it may be a node's.
var missingValue = regexp.MustCompile(`(?i)^(na|n/a|nan|<na>|null|none|inf|infinity|#[a-z/0]+[!?]?)$`)

const edgeAdvice = "write one edge a line, as its two nodes"

// A List is a graph as its file gives it.
type List struct {
	Names  []string       // of the nodes, numbers first and by value
	Edges  []network.Edge // as places among the names
	Unused []string       // the columns that were left out
}

// Parse reads an edge list, and refuses a text that seems to be something else.
func Parse(ctx context.Context, source, text string) (List, error) {
	s, file := newScanner(text), input.Place{Source: source}
	top := s.peek()
	r := reader{source: source, layout: findLayout(&s), index: map[string]uint32{}}
	if problem := otherFormat(source, text, top, r.layout); problem != "" {
		return List{}, file.Errorf("%s", problem)
	}
	for s.next() {
		if len(r.edges)%(1<<16) == 0 && ctx.Err() != nil {
			return List{}, ctx.Err()
		}
		if err := r.add(&s); err != nil {
			return List{}, err
		}
	}
	if !slices.ContainsFunc(r.edges, func(e network.Edge) bool { return e[0] != e[1] }) {
		return List{}, file.Errorf("the file has no edge between two nodes; %s", edgeAdvice)
	}
	skipped, err := r.dropHeader(top, strings.HasPrefix(text, "%%MatrixMarket"))
	if err != nil {
		return List{}, file.Errorf("%v", err)
	}
	isName := func(name string) bool { return !isNumber(name) && !missingValue.MatchString(name) }
	if r.missing != nil && !slices.ContainsFunc(r.names[skipped:], isName) {
		return List{}, r.missing
	}
	return List{sortNodes(r.names, skipped, r.edges), r.edges, r.unusedColumns()}, nil
}

// A reader gathers edges, and numbers their nodes as they come.
type reader struct {
	source  string
	layout  layout
	index   map[string]uint32
	names   []string
	edges   []network.Edge
	top     [2][]string // the first rows: their two nodes, and the columns after
	width   int         // of the widest row
	data    bool        // whether some row ends with networkx's {...}, with something inside
	missing error       // the error for the first node that looks like a missing value
}

// add takes the scanner's row.
func (r *reader) add(s *scanner) error {
	place, fields, l := input.Place{Source: r.source, Line: s.line}, s.fields, r.layout
	if l.header == nil && s.separator == '\t' { // tabs may be there to align
		fields, l.source, l.target = slices.DeleteFunc(fields, func(field string) bool { return field == "" }), 0, 1
	}
	switch {
	case s.unclosed:
		return place.Errorf("a quotation mark is never closed; close it, or remove it")
	case slices.Equal(fields, l.header):
		return nil
	case len(fields) <= max(l.source, l.target) || fields[l.source] == "" || fields[l.target] == "":
		return place.Errorf("%s is not an edge, which needs two nodes; %s, and start any other line with #",
			input.Quote(strings.Join(fields, string(s.separator))), edgeAdvice)
	case strings.Contains(fields[l.source], "\n") || strings.Contains(fields[l.target], "\n"):
		return place.Errorf("a node's name runs on to the next line; close its quotation marks on this one")
	case s.attributes != "" && s.separator == blanks && len(fields) > 2:
		return place.Errorf("a node's name has a space in it, so the two nodes cannot be told apart; put commas or tabs between the columns")
	}
	if len(r.edges) < len(r.top) {
		r.top[len(r.edges)] = append([]string{fields[l.source], fields[l.target]}, fields[max(l.source, l.target)+1:]...)
	}
	if len(r.edges) > 0 || fields[l.source] != fields[l.target] { // Matrix Market's sizes are no columns
		r.width = max(r.width, len(fields))
		r.data = r.data || s.attributes == "{'"
	}
	r.edges = append(r.edges, network.Edge{r.node(fields[l.source], place), r.node(fields[l.target], place)})
	return nil
}

func (r *reader) node(field string, place input.Place) uint32 {
	name := canonical(field)
	node, known := r.index[name]
	if !known {
		node = uint32(len(r.names))
		r.index[name] = node
		r.names = append(r.names, name)
		if r.missing == nil && !isNumber(name) && missingValue.MatchString(name) {
			r.missing = place.Errorf("%s stands for a missing node; fill it in, or remove the line", input.Quote(name))
		}
	}
	return node
}

func (r *reader) unusedColumns() (names []string) {
	l := r.layout
	for i := range r.width {
		switch {
		case i == l.source || i == l.target:
		case i < len(l.header) && l.header[i] != "":
			names = append(names, strings.Clone(l.header[i]))
		case i > min(l.source, l.target): // those before are empty, or number the rows
			names = append(names, "column "+strconv.Itoa(i+1))
		}
	}
	if r.data {
		names = append(names, "the data in braces")
	}
	return names
}

// canonical returns a name in one Unicode form, and as a whole number if it is one that was written as a float.
func canonical(name string) string {
	name = norm.NFKC.String(name)
	if !strings.ContainsAny(name, ".+") || strings.HasSuffix(name, ".000") || !isNumber(name) { // 1.000 may be a thousand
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
