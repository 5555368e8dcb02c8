package edgelist

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var otherFormats = []struct {
	name string
	mark *regexp.Regexp
}{
	{"XML, such as GraphML or GEXF", regexp.MustCompile(`^<(\?xml|graphml|gexf|!--)`)},
	{"Pajek's format", regexp.MustCompile(`(?im)^\*(vertices|network)`)},
	{"GML", regexp.MustCompile(`(?m)^(Creator "|graph\s*\[)`)},
	{"DOT", regexp.MustCompile(`(?m)^(/\*.*\*/\s*)?(strict )?(di)?graph[^\n{]*\s*\{\s`)},
	{"JSON", regexp.MustCompile(`^(\{\s*"|\[\s*[\[{])`)},
	{"DIMACS format", regexp.MustCompile(`(?m)^p[ \t]+[a-z]+[ \t]+\d+[ \t]+\d+\s*$|\A(e \d+ \d+\n){2}`)},
	{"UCINET's, LEDA's or Gephi's own format", regexp.MustCompile(`(?i)^(dl\s+n\s*=|leda\.graph|nodedef>)`)},
	{"a table with R's row names, which row.names = FALSE leaves out", regexp.MustCompile(`^"1"[ \t,;]\d+[ \t,;]\d.*\n"2"`)},
	{"KONECT's bipartite format, whose columns number two sets of nodes", regexp.MustCompile(`^% bip\b`)},
}

// otherExtensions are those of formats whose rows can look just like edges.
var otherExtensions = map[string]string{
	".sif": "Cytoscape's SIF", ".tgf": "the Trivial Graph Format", ".lgl": "igraph's LGL", ".adjlist": "an adjacency list", ".metis": "METIS's format",
}

var (
	indexColumn = regexp.MustCompile(`(?i)^(id|index|row|no|x|unnamed: 0|edge.?id)$`)
	relation    = regexp.MustCompile(`^(pp|pd|interacts.*|[-<>=]+)$`)
)

// otherFormat says what a text seems to be if that is no edge list, and what to do. It goes by the file's name and first rows.
func otherFormat(source, text string, rows [][]string, l layout) string {
	const orHeader = ". If the first two columns are the edges, put a header such as \"source target note\" above them"
	head := strings.TrimSpace(text[:min(len(text), 1<<13)])
	for _, format := range otherFormats {
		if format.mark.MatchString(head) {
			return "this is " + format.name + ", not an edge list; " + edgeAdvice
		}
	}
	if len(rows) > 0 && isMatrix(rows) {
		return "this is an adjacency matrix, not an edge list; " + edgeAdvice
	}
	for i, row := range rows { // tabs may be there to align
		rows[i] = slices.DeleteFunc(row, func(field string) bool { return field == "" })
	}
	byName := otherExtensions[path.Ext(strings.TrimSuffix(strings.ToLower(source), ".gz"))]
	switch {
	case len(rows) == 0 || l.source > 0:
	case hasRowNames(rows, l.header != nil):
		return "the first column seems to number or name the rows; save the file without it (row.names = FALSE in R, index=False in pandas), " +
			"or give it a header that names every column, with source and target for the nodes"
	case l.header != nil || strings.Contains(head, "{"): // networkx puts braces only after edges
	case byName != "":
		return "by its name this is " + byName + ", not an edge list; " + edgeAdvice + orHeader
	case hasRelations(rows):
		return "the second column seems to hold relations, as in Cytoscape's SIF; " + edgeAdvice + orHeader
	case isAdjacencyList(rows):
		return "this seems to be an adjacency list, with all of a node's neighbours on one line; " + edgeAdvice + orHeader
	}
	return ""
}

// columnValues returns the values in a column, and how often each occurs.
func columnValues(rows [][]string, i int) map[string]int {
	values := map[string]int{}
	for _, row := range rows {
		if i < len(row) {
			values[row[i]]++
		}
	}
	return values
}

// hasRowNames reports whether the first column tells the rows apart, and the first row shows that it holds no nodes.
func hasRowNames(rows [][]string, namesNodes bool) bool {
	first, body := rows[0], rows[1:]
	if len(body) == 0 || len(columnValues(body, 0)) < len(body) || slices.ContainsFunc(body, func(row []string) bool { return len(row) < 3 }) {
		return false
	}
	second := columnValues(rows, 1)
	meetsSecond := func(i int) bool {
		return slices.ContainsFunc(body, func(row []string) bool { return second[row[i]] > 0 })
	}
	// pandas numbers both its columns and its rows from 0.
	isShortHeader := len(first) == len(body[0])-1 && (!slices.ContainsFunc(first, isNumber) || first[0] == "0" && body[0][0] == "0")
	if slices.ContainsFunc(body, func(row []string) bool { return !isNumber(row[0]) }) {
		// R's row names may be words, which are then no nodes of the second column.
		return isShortHeader && len(body) > 1 && !meetsSecond(0) && (meetsSecond(2) || !isNumber(body[0][2]))
	}
	// Weights are numbers, and the nodes at the two ends of an edge are of one kind.
	isAboveNames := isNumber(first[0]) && !isNumber(body[0][1]) && !isNumber(body[0][2])
	// The second column shares nodes with the third, and none with the first.
	isApart := (first[0] == "0" || first[0] == "1") && len(second) > 2 && meetsSecond(2) && !meetsSecond(0)
	return isShortHeader || !namesNodes && (isAboveNames || isApart || indexColumn.MatchString(first[0]))
}

// hasRelations reports whether rows are of a node, a word that is no node, and nodes again.
func hasRelations(rows [][]string) bool {
	left, middle, right := columnValues(rows, 0), columnValues(rows, 1), columnValues(rows, 2)
	return slices.ContainsFunc(rows, func(row []string) bool {
		if len(row) < 3 || isNumber(row[1]) || left[row[1]]+right[row[1]] > 0 {
			return false
		}
		return relation.MatchString(row[1]) || left[row[2]] > 0 && (len(middle) == 1 || !isNumber(row[2]))
	})
}

// isAdjacencyList reports whether each row has a node of its own, and further columns that look like nodes.
func isAdjacencyList(rows [][]string) bool {
	heads, links, isRagged := columnValues(rows, 0), map[[2]string]bool{}, false
	for _, row := range rows {
		for _, other := range row[1:] {
			links[[2]string{row[0], other}] = true
		}
		isRagged = isRagged || len(row) != len(rows[0])
	}
	further, areAlike, areNodes, isMutual := 0, true, true, len(rows) > 3
	for _, row := range rows {
		for _, other := range row[min(2, len(row)):] {
			further++
			areAlike = areAlike && isNumber(other) == isNumber(row[1]) && !strings.Contains(other, ".")
			areNodes = areNodes && heads[other] > 0 && !isNumber(other)
			isMutual = isMutual && other != row[0] && links[[2]string{other, row[0]}] && links[[2]string{row[1], row[0]}]
		}
	}
	return strings.HasSuffix(rows[0][0], ":") || len(heads) == len(rows) && further > 0 && (isRagged && areAlike || areNodes || isMutual)
}

// isMatrix reports whether the rows, with or without labels, are a square of numbers
// that are all 0 or 1, or have nothing on the diagonal, or are symmetric.
func isMatrix(rows [][]string) bool {
	width := len(rows[len(rows)-1])
	for n := max(3, width-1); n <= width; n++ {
		if len(rows) != n && len(rows) != n+1 || slices.ContainsFunc(rows[len(rows)-n:], func(row []string) bool { return len(row) != width }) {
			continue
		}
		square, numeric, binary, hollow, symmetric := rows[len(rows)-n:], true, true, true, true
		for i, row := range square {
			for j, field := range row[width-n:] {
				value, err := strconv.ParseFloat(field, 64)
				numeric, binary = numeric && err == nil, binary && (value == 0 || value == 1)
				hollow, symmetric = hollow && (value == 0 || i != j), symmetric && field == square[j][width-n+i]
			}
		}
		// Three columns may well be weighted edges, and need more of a sign.
		if numeric && (binary && (n == width || symmetric || hollow) && (len(rows) == n || hollow || n > 3) || hollow && symmetric || n > 3 && (hollow || symmetric)) {
			return true
		}
	}
	return false
}
