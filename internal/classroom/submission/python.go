package submission

import (
	_ "embed"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/agon/agon/internal/input"
)

// standardLibrary has the public top-level modules of every Python from 3.9 to 3.15.
//
//go:embed stdlib.txt
var standardLibrary string

// ownImporter finds code that may change where modules come from.
var ownImporter = regexp.MustCompile(`\bsys\.(path|modules|meta_path)\b|\bfrom\s+sys\s+import\b.*\b(path|modules|meta_path)\b|\baddsitedir\b`)

// checkPython refuses an import that is sure to run and is not on offer. It is a courtesy, so it
// looks only at unindented imports, in the entry and in the files that those bring in.
func (p project) checkPython(offered []string) error {
	known := map[string]bool{"agon": true}
	for _, name := range append(strings.Fields(standardLibrary), offered...) {
		known[topOf(name)] = true
	}
	own := map[string]bool{}
	for _, file := range p.paths {
		for part := range strings.SplitSeq(file, "/") {
			own[norm.NFKC.String(topOf(part))] = true
		}
		if extension(file) == ".py" && ownImporter.MatchString(p.text(file)) {
			return nil
		}
	}
	seen := map[string]bool{p.Entry: true}
	for queue := []string{p.Entry}; len(queue) > 0; queue = queue[1:] {
		for _, i := range importsOf(p.text(queue[0])) {
			top, from := topOf(i.module), path.Dir(p.Entry)
			switch {
			case top == "":
				dots := len(i.module) - len(strings.TrimLeft(i.module, "."))
				from = path.Join(queue[0], strings.Repeat("../", dots))
			case known[top] || top[0] == '_':
				continue
			case !own[top]:
				advice := "you may import " + input.List(append([]string{"the standard library", "agon"}, offered...), "and")
				return input.Place{Source: queue[0], Line: i.line}.Errorf("the module %s is not on offer or among your files; %s, and if it is yours, hand in the folder that holds both",
					input.Quote(top), advice)
			}
			parts := strings.Split(strings.TrimLeft(i.module, "."), ".")
			for _, part := range parts[:min(len(parts), maxDepth+1)] {
				from = path.Join(from, part)
				file := from + "/__init__.py"
				if _, isPackage := p.files[file]; !isPackage {
					file = from + ".py"
				}
				if _, ok := p.files[file]; ok && !seen[file] {
					queue = append(queue, file)
					seen[file] = true
				}
			}
		}
	}
	return nil
}

func topOf(module string) string {
	top, _, _ := strings.Cut(module, ".")
	return top
}

// A pythonImport is a module that a file imports, with the line of the import.
type pythonImport struct {
	module string
	line   int
}

const dottedName = `[\pL\pN\pM_.]+`

var (
	plainImport = regexp.MustCompile(`^import\s+(.*)`)
	fromImport  = regexp.MustCompile(`^from\s+(` + dottedName + `)\s+import\b(.*)`)
	importItem  = regexp.MustCompile(`^[\s(]*(` + dottedName + `)(\s+as\s+\S+)?[\s)]*$`)
	leaves      = regexp.MustCompile(`^(agon\.)?run\(`)
)

// importsOf returns the modules of the imports that nothing guards. For "from a import b" they are a and a.b.
func importsOf(text string) (imports []pythonImport) {
	for line, code := range logicalLines(text) {
		if leaves.MatchString(code) {
			break
		}
		for statement := range strings.SplitSeq(code, ";") {
			var prefix, list string
			if m := fromImport.FindStringSubmatch(statement); m != nil {
				imports = append(imports, pythonImport{norm.NFKC.String(m[1]), line})
				prefix, list = strings.TrimSuffix(m[1], ".")+".", m[2]
			} else if m := plainImport.FindStringSubmatch(statement); m != nil {
				list = m[1]
			} else {
				break // what follows may be the body of an if
			}
			for item := range strings.SplitSeq(list, ",") {
				if m := importItem.FindStringSubmatch(item); m != nil && len(prefix) < maxPath {
					imports = append(imports, pythonImport{norm.NFKC.String(prefix + m[1]), line})
				}
			}
		}
	}
	return slices.Compact(imports)
}

// logicalLines yields each logical line with the number of its first, without comments or the
// insides of strings, and with no space after a semicolon. It stops at what it cannot follow.
func logicalLines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var code []byte
		first, line, depth := 1, 1, 0
		for rest := text + "\n"; rest != ""; {
			n := 1
			switch c := rest[0]; {
			case c == '#':
				n = strings.IndexByte(rest, '\n')
			case c == '"' || c == '\'':
				if n = stringLength(rest); n == 0 {
					return
				}
				code = append(code, '"')
			case strings.HasPrefix(rest, "\\\n"):
				n, code = 2, append(code, ' ')
			case c == '\n' && depth <= 0:
				if !yield(first, string(code)) {
					return
				}
				first, code = line+1, code[:0]
			case c == '\n' || c == ' ' || c == '\t':
				if len(code) == 0 || code[len(code)-1] != ';' {
					code = append(code, ' ')
				}
			default:
				code = append(code, c)
				if c == '(' || c == '[' || c == '{' {
					depth++
				} else if c == ')' || c == ']' || c == '}' {
					depth--
				}
			}
			line, rest = line+strings.Count(rest[:n], "\n"), rest[n:]
		}
	}
}

// stringLength returns the length of the literal that text starts with, or 0 if it does not end.
func stringLength(text string) int {
	quote := text[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text, triple) {
		quote = triple
	}
	for i := len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case strings.HasPrefix(text[i:], quote):
			return i + len(quote)
		case text[i] == '\n' && len(quote) == 1:
			return 0
		}
	}
	return 0
}
