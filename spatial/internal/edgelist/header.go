package edgelist

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// titleRows is how far down a header is looked for.
const titleRows = 10

var (
	sourceColumn = regexp.MustCompile(`(?i)^(source|src|from)[ _.-]?(node|vertex)?[ _.-]?(id|name)?$`)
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
			l.source, l.target = 1, 2
		} else if below.quoted && len(below.fields) == len(l.header)+1 && below.fields[0] == "1" { // R's write.table has no corner at all
			l.source, l.target = l.source+1, l.target+1
		}
		if *s = ahead; s.separator != blanks {
			s.hashtags = len(l.header)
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

var otherFormats = []struct {
	name  string
	start *regexp.Regexp
}{
	{"XML, such as GraphML or GEXF", regexp.MustCompile(`^<(\?xml|graphml|gexf)`)},
	{"Pajek's format", regexp.MustCompile(`(?i)^\*(vertices|network)`)},
	{"GML", regexp.MustCompile(`^(Creator "|graph\s*\[)`)},
	{"DOT", regexp.MustCompile(`^(/\*.*\*/\s*)?(strict )?(di)?graph[^\n{]*\s*\{\s`)},
	{"JSON", regexp.MustCompile(`^(\{\s*"|\[\s*[\[{])`)},
}

// otherFormat names the format of a graph that is not written as an edge list, or returns "".
func otherFormat(text string, s scanner) string {
	text = strings.TrimSpace(text)
	for _, format := range otherFormats {
		if format.start.MatchString(text[:min(len(text), 200)]) {
			return format.name
		}
	}
	if isMatrix(s) {
		return "an adjacency matrix"
	}
	return ""
}

// isMatrix reports whether the rows, with or without labels, are a square of
// numbers: all 0 or 1, or else with nothing on the diagonal.
func isMatrix(s scanner) bool {
	rows, entries, labels := 0, 0, 0
	binary, hollow := true, true
	for s.fields = nil; s.next(); {
		if rows == 0 && labels == 0 && s.fields[0] == "" {
			labels = 1
			continue
		}
		if entries = len(s.fields) - labels; rows >= entries {
			return false
		}
		for column, field := range s.fields[labels:] {
			value, err := strconv.ParseFloat(field, 64)
			binary, hollow = binary && (value == 0 || value == 1), hollow && (value == 0 || column != rows)
			if err != nil || !binary && !hollow {
				return false
			}
		}
		rows++
	}
	return rows == entries && (rows > 3 || rows == 3 && binary)
}
