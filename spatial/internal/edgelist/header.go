package edgelist

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/spatial/internal/network"
)

// titleRows is how far down a header is looked for.
const titleRows = 10

var (
	sourceColumn = regexp.MustCompile(`(?i)^(source|src|from)[ _.-]?(node|vertex)?[ _.-]?(id|name)?$`)
	usualHeader  = regexp.MustCompile(`(?i)^(u v|i j|x y|a b|(ego|head|tail|parent|sender|start|origin|left|first|node|name|person|user|student|follower) (alter|head|tail|child|receiver|recipient|end|destination|right|second|neighbou?r|friend|followee))$`)
	targetColumn = regexp.MustCompile(`(?i)^(target|dst|dest|destination|to)[ _.-]?(node|vertex)?[ _.-]?(id|name)?$`)
)

// A layout says where the nodes are in a row.
type layout struct {
	source, target int
	header         []string // nil if no row is known to be one
}

// findLayout moves the scanner past the header, if the file has one that names its columns, and past any title above it.
func findLayout(s *scanner) layout {
	ahead := *s
	for row := 0; row < titleRows && ahead.next(); row++ {
		l := layout{slices.IndexFunc(ahead.fields, sourceColumn.MatchString), slices.IndexFunc(ahead.fields, targetColumn.MatchString), slices.Clone(ahead.fields)}
		below := ahead
		below.fields = nil
		below.next()
		if l.source < 0 || l.target < 0 {
			// pandas and R leave the corner above their row numbers empty.
			if row > 0 || len(l.header) < 3 || l.header[0] != "" || len(below.fields) == 0 || !isNumber(below.fields[0]) {
				continue
			}
			l.source = 1
			// pandas gives such a name to the row numbers of a file that it has read and saved again.
			for l.source+2 < len(l.header) && strings.HasPrefix(l.header[l.source], "Unnamed: ") {
				l.source++
			}
			l.target = l.source + 1
		} else if below.quoted && len(below.fields) == len(l.header)+1 && below.fields[0] == "1" { // R's write.table has no corner at all
			l.source, l.target, l.header = l.source+1, l.target+1, slices.Insert(l.header, 0, "")
		}
		*s = ahead
		if s.separator != blanks {
			s.hashtags = len(ahead.fields)
		}
		return l
	}
	if ahead = *s; ahead.next() { // a spreadsheet's table need not start in its first column
		first := slices.IndexFunc(ahead.fields, func(field string) bool { return field != "" })
		return layout{source: first, target: first + 1}
	}
	return layout{}
}

func isNumber(text string) bool {
	if text == "" || text[0] > '9' {
		return false
	}
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

// dropHeader drops the first edge if it turns out to be a header, or the units below one. It returns
// how many names that frees. It refuses a first row that may as well be an edge as something else.
func (r *reader) dropHeader(top [][]string, isMatrixMarket bool) (int, error) {
	first, rest, own := r.top[0], r.edges[1:], r.edges[0][1]+1
	used := func(node uint32) bool {
		return slices.ContainsFunc(rest, func(e network.Edge) bool { return e[0] == node || e[1] == node })
	}
	nodes, others := len(r.names), r.names[own:] // nodes leaves out those that only the first row has
	for node := range own {
		if !used(node) {
			nodes--
		}
	}
	isApart := len(rest) > 0 && nodes == len(others)
	if isApart && isHeader(first, r.top[1], others) && (r.layout.header == nil || allNumbers(others)) {
		r.edges = rest
		if r.layout.header == nil {
			r.layout.header = top[0]
		}
		return int(own), nil
	}
	stated, _ := strconv.Atoi(first[0])
	// A count of nodes may include some that have no edge, and then the count of edges is no node.
	countsNodes := stated == nodes || stated > nodes && nodes > 2 && !used(own-1)
	statedEdges, _ := strconv.Atoi(first[len(first)-1])
	isListedBothWays := 2*statedEdges == len(rest) && !used(0)
	countsEdges := len(rest) > 0 && (statedEdges == len(rest) || isListedBothWays) && (len(first) == 2 || first[0] == first[1])
	const advice = "delete it or start it with #. If it is an edge, put the header \"source target\" above it"
	switch row := input.Quote(strings.Join(first, " ")); {
	case r.layout.header != nil:
	case isMatrixMarket && (own > 1 || stated != nodes || !used(0)):
		return 0, input.Errorf("this Matrix Market file is %s x %s, and its entries name %d nodes; to use just those, delete the lines above the first entry", first[0], first[1], nodes)
	case countsNodes && countsEdges && (own > 1 || !used(0)):
		return 0, input.Errorf("the first row, %s, seems to count the nodes and edges; %s", row, advice)
	case isApart && own == 2 && r.mayBeHeader(first, others):
		return 0, input.Errorf("the first row, %s, seems to be a header, since no other row has those nodes; %s", row, advice)
	case isColumnNumbers(first) && len(r.top[1]) > 2 && strings.Contains(r.top[1][2], ".") && !used(0):
		return 0, input.Errorf("the first row, %s, seems to be a header that numbers the columns; %s", row, advice)
	}
	return 0, nil
}

// isColumnNumbers reports whether a row starts as pandas heads three or more columns that have no names.
func isColumnNumbers(row []string) bool {
	return len(row) > 2 && slices.Equal(row[:3], []string{"0", "1", "2"})
}

// mayBeHeader reports whether a first row, whose two names occur nowhere else, could
// as well name the columns as two nodes. others are the names of the remaining nodes.
func (r *reader) mayBeHeader(first, others []string) bool {
	_, hasTwo := r.index["2"]
	names := first[0] + " " + first[1]
	switch {
	case names == "0 1":
		return !hasTwo
	case len(names) == len("a b") && len(others[0]) == 1: // among single letters, these are two more
		return false
	case usualHeader.MatchString(names):
		return true
	}
	// Names with digits are most likely numbered nodes.
	return !strings.ContainsAny(names, "0123456789") && r.lonePairs() == 1
}

// lonePairs counts the edges whose two nodes are in no other row.
func (r *reader) lonePairs() (count int) {
	rows := make([]int, len(r.names))
	for _, e := range r.edges {
		rows[e[0]]++
		rows[e[1]]++
	}
	for _, e := range r.edges {
		if rows[e[0]] == 1 && rows[e[1]] == 1 {
			count++
		}
	}
	return count
}

// isHeader reports whether a first row, whose two names occur nowhere else, names
// columns rather than nodes. others are the names of the remaining nodes.
func isHeader(first, second, others []string) bool {
	a, b := strings.ToLower(first[0]), strings.ToLower(first[1])
	if len(others) == 0 || isNumber(a) || isNumber(b) {
		return false
	}
	if len(first) > 2 && len(second) > 2 && !isNumber(first[2]) && isNumber(second[2]) {
		return true
	}
	stem := a[:len(a)-1]
	if len(stem) > 0 && (a == stem+"1" && b == stem+"2" || a == stem+"a" && b == stem+"b") { // such as node1 and node2
		return !slices.ContainsFunc(others, func(name string) bool {
			rest, ok := strings.CutPrefix(strings.ToLower(name), stem)
			return ok && (len(rest) == 1 || isNumber(rest))
		})
	}
	return allNumbers(others)
}

func allNumbers(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !isNumber(name) })
}
