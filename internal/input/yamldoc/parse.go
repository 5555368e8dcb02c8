// Package yamldoc reads YAML files. It refuses unknown and repeated keys, and forgives how an editor saved the file.
//
// Every value stays the text that was written, so 010 is not octal and "no" is
// not false, and every value knows its place for error messages.
package yamldoc

import (
	"errors"
	"io"
	"regexp"
	"sort"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/agon/agon/internal/input"
)

// MaxSize is the largest YAML file, in bytes.
const MaxSize = 16 << 20

const (
	maxDepth = 32
	// maxAliased bounds the values that aliases add to a file.
	maxAliased = 1_000_000
	// maxValues bounds the parser's time and memory, which are far more than the file's size.
	maxValues = 1_500_000
)

const emptyMessage = "the file is empty, or all comments"

// IsEmpty reports whether Parse failed only because the file holds nothing.
func IsEmpty(err error) bool {
	e, ok := errors.AsType[*input.Error](err)
	return ok && e.Message == emptyMessage
}

// Parse reads the one document of a file. Messages call the file source.
func Parse(source string, data []byte) (Node, error) {
	if len(data) > MaxSize {
		return Node{}, input.TooLarge(source, MaxSize)
	}
	text, err := input.Text(source, data)
	if err != nil {
		return Node{}, err
	}
	// Each value follows one of these. Those in comments and quotes are too few to matter.
	values := strings.Count(text, "- ") + strings.Count(text, "-\n") + strings.Count(text, "? ")
	for _, mark := range ",:[{" {
		values += strings.Count(text, string(mark))
	}
	if values > maxValues {
		return Node{}, input.Place{Source: source}.Errorf("the file is past the limit of %d values", maxValues)
	}
	text = normalize(text)
	documents, err := decode(text)
	switch {
	case err != nil:
		return Node{}, syntaxError(source, text, err)
	case len(documents) == 0:
		return Node{}, input.Place{Source: source}.Errorf(emptyMessage)
	case len(documents) > 1:
		return Node{}, Node{source, documents[1]}.Errorf("a second document starts here; remove the ---, or give it its own file")
	}
	m := measurer{source: source, anchored: map[*yaml.Node]extent{}}
	_, err = m.measure(documents[0], 1)
	return Node{source, documents[0]}, err
}

// normalize mends what editors do that the parser would refuse, keeping every line's number.
func normalize(text string) string {
	lines := strings.Split(text, "\n")
	tabs, spaces := false, false
	for i, line := range lines {
		line = strings.TrimRight(line, " \t")
		switch body := strings.TrimLeft(line, " \t"); {
		case strings.HasPrefix(line, "%YAML "): // the parser knows only 1.1
			line = ""
		case strings.HasPrefix(body, "#"):
			line = body
		case body != line:
			tabs = tabs || line[0] == '\t'
			spaces = spaces || line[0] == ' '
		}
		lines[i] = line
	}
	// Tabs have one meaning as long as no line is indented with spaces.
	if tabs && !spaces {
		for i, line := range lines {
			body := strings.TrimLeft(line, "\t")
			lines[i] = strings.Repeat("  ", len(line)-len(body)) + body
		}
	}
	return strings.Join(lines, "\n")
}

// decode returns the first two documents that hold anything.
func decode(text string) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	for d := yaml.NewDecoder(strings.NewReader(text)); len(documents) < 2; {
		var document yaml.Node
		if err := d.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if len(document.Content) > 0 && !isNull(document.Content[0]) {
			documents = append(documents, document.Content[0])
		}
	}
	return documents, nil
}

func syntaxError(source, text string, err error) error {
	lines := strings.SplitAfter(text, "\n")
	line, problem := splitError(err)
	line = max(1, min(line, len(lines)))
	// The parser names the line where the broken construct began, or the one
	// before. The mistake is on the last line of the shortest start that fails alike.
	if len(text) < 1<<20 {
		line += sort.Search(len(lines)-line, func(i int) bool {
			_, err := decode(strings.Join(lines[:line+i], ""))
			if err == nil {
				return false
			}
			_, p := splitError(err)
			return p == problem
		})
	}
	place := input.Place{Source: source, Line: line}
	if strings.Contains(problem, "max depth") {
		return tooDeep(place)
	}
	return place.Errorf("this is not valid YAML (%s); %s", problem, adviceFor(problem, lines[line-1]))
}

func splitError(err error) (line int, problem string) {
	parts := regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`).FindStringSubmatch(err.Error())
	line, _ = strconv.Atoi(parts[1])
	return line, parts[2]
}

// adviceFor says how to mend a line of which the parser complains.
func adviceFor(problem, line string) string {
	switch indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]; {
	case strings.Contains(indent, "\t"), strings.Contains(problem, "tab"):
		return "indent with spaces, not tabs"
	case strings.HasPrefix(line, "```"):
		return "remove the lines of backticks that came with the pasted text"
	case strings.Contains(problem, "','"):
		return "close each bracket, and put commas between the items"
	case strings.Contains(problem, "end of stream"):
		return "close each quotation mark"
	case strings.Contains(problem, "anchor"), strings.Contains(problem, "cannot start"):
		return "put quotation marks around text that starts with a symbol"
	}
	return "check the indentation, put a space after each colon, and quote text that holds a colon"
}

func tooDeep(p input.Place) error {
	return p.Errorf("the nesting is past the limit of %d levels", maxDepth)
}

// An extent is the size of a value with its aliases written out.
type extent struct{ values, depth int }

// A measurer enforces the limits without expanding any alias.
type measurer struct {
	source   string
	anchored map[*yaml.Node]extent
	aliased  int
}

func (m *measurer) measure(n *yaml.Node, level int) (extent, error) {
	at := Node{m.source, n}
	e := extent{1, 1}
	if n.Kind == yaml.AliasNode {
		var finished bool
		if e, finished = m.anchored[n.Alias]; !finished {
			return e, at.Errorf("the alias *%s is inside the value that it names", n.Value)
		}
		m.aliased += e.values
		if m.aliased > maxAliased {
			return e, at.Errorf("the aliases expand past the limit of %d values", maxAliased)
		}
	}
	if level+e.depth-1 > maxDepth {
		return e, tooDeep(at.Place())
	}
	for _, child := range n.Content {
		c, err := m.measure(child, level+1)
		if err != nil {
			return e, err
		}
		e = extent{e.values + c.values, max(e.depth, c.depth+1)}
	}
	if n.Anchor != "" {
		m.anchored[n] = e
	}
	return e, nil
}
