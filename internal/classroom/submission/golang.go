package submission

import (
	"cmp"
	"fmt"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agon/agon/internal/input"
)

const goKit = "github.com/agon/agon/kit/agent"

var (
	moduleLine = regexp.MustCompile(`(?m)^\s*module\s+"?([\w.~/-]+)`)
	goLine     = regexp.MustCompile(`(?m)^\s*go\s+(1\.\d+)`)
	constraint = regexp.MustCompile(`(?m)^//go:build `)
)

func (p project) goSetting(line *regexp.Regexp, otherwise string) string {
	if match := line.FindStringSubmatch(p.text("go.mod")); match != nil {
		return match[1]
	}
	return otherwise
}

func (p project) goModule() string { return p.goSetting(moduleLine, "agent") }

// goMod keeps the module's name and language version, and nothing that could name another
// module, folder or toolchain. It also drops the patch release, which may be later than the server's.
func (p project) goMod() []byte {
	return fmt.Appendf(nil, "module %q\n\ngo %s\n", p.goModule(), p.goSetting(goLine, "1.22"))
}

// checkGo follows the imports from the main package, and returns the main file.
func (p project) checkGo() (mainFile string, err error) {
	packages := map[string][]string{}
	for _, file := range p.paths {
		switch name := path.Base(file); extension(file) {
		case ".s", ".syso":
			return "", input.Errorf("%s is assembly or compiled code; remove it, and hand in only Go", input.Quote(file))
		case ".go":
			mayBeLeftOut := strings.HasSuffix(name, "_test.go") || name[0] == '_' || constraint.MatchString(p.text(file))
			if !mayBeLeftOut || len(p.paths) == 1 {
				packages[path.Dir(file)] = append(packages[path.Dir(file)], file)
			}
		}
	}
	module, main := p.goModule(), path.Dir(p.Entry)
	queue := slices.Clone(packages[main])
	for _, file := range queue {
		if mainFile == "" || strings.Contains(p.text(file), "func main(") {
			mainFile = file
		}
	}
	for delete(packages, main); len(queue) > 0; queue = queue[1:] {
		positions := token.NewFileSet()
		file, err := parser.ParseFile(positions, "", p.text(queue[0]), parser.ImportsOnly)
		if err != nil {
			continue // the compiler says it better
		}
		for _, spec := range file.Imports {
			name, _ := strconv.Unquote(spec.Path.Value)
			first, _, _ := strings.Cut(name, "/")
			if below, own := strings.CutPrefix(name+"/", module+"/"); own {
				queue = append(queue, packages[path.Clean(below)]...)
				delete(packages, path.Clean(below))
			} else if name == "C" || name != goKit && strings.Contains(first, ".") {
				at := input.Place{Source: queue[0], Line: positions.PositionFor(spec.Pos(), false).Line}
				return "", at.Errorf("the package %s is not on offer; import only the standard library, %s and your own module's packages", input.Quote(name), goKit)
			}
		}
	}
	return cmp.Or(p.Entry, mainFile, "agent"), nil
}
