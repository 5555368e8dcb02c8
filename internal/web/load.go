package web

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/yamldoc"
	"github.com/agon/agon/internal/lab"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/web/resultspage"
	"github.com/agon/agon/repeated/machine"
	"github.com/agon/agon/spatial"
)

// load adds what a command line names: a program, a database, an experiment
// file for its database, a pattern, a game or a machine. Never pass it a request's text.
func (l *Lab) load(path string) error {
	switch ext := strings.ToLower(filepath.Ext(path)); {
	case protocol.IsProgram(path):
		return l.addProgram(path)
	case ext == ".db" || isDatabase(path):
		l.addDatabase(path) // which a run may be about to make
		return nil
	case ext == ".replay":
		return input.Place{Source: path}.Errorf("open a replay from the Gather page, and leave it out here")
	case ext == ".txt" || ext == ".rle":
		p, err := spatial.ReadPattern(path)
		if err == nil {
			l.library.AddPattern(input.Stem(path), path, p)
		}
		return err
	}
	return l.loadText(path)
}

func (l *Lab) addProgram(spec string) error {
	if protocol.IsParent(spec) {
		return input.Place{Source: spec}.Errorf("the lab cannot play its parent process; name a file, a folder or exec:COMMAND")
	}
	p, err := protocol.Locate(l.library.System, spec)
	if err != nil {
		return err
	}
	l.library.AddProgram(p.Name, spec)
	l.private = true
	return nil
}

func (l *Lab) addDatabase(path string) {
	var names []string
	for _, known := range l.databases {
		if sameFile(known.Path, path) {
			return
		}
		names = append(names, known.Name)
	}
	name := lab.FreeName(input.Stem(path), names)
	l.databases = append(l.databases, resultspage.Source{Name: name, Path: path})
	l.private = true
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	return a == b || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func isDatabase(path string) bool {
	const magic = "SQLite format 3\x00"
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	head := make([]byte, len(magic))
	_, err = io.ReadFull(f, head)
	return err == nil && bytes.Equal(head, []byte(magic))
}

// loadText tells YAML files apart by a key that only one kind has, so that errors are of the kind that was meant.
func (l *Lab) loadText(path string) error {
	data, err := input.ReadFile(path, yamldoc.MaxSize)
	if err != nil {
		return err
	}
	text, err := input.Text(path, data)
	if err != nil {
		return err
	}
	has := func(key string) bool {
		return regexp.MustCompile(`(?im)(^|[{,])\s*["']?` + key + `["']?\s*:`).MatchString(text)
	}
	switch {
	case has("family"):
		l.addDatabase(sweep.Shard{}.Database(path))
	case has("states"):
		m, err := machine.Parse(path, data)
		if err != nil {
			return err
		}
		l.library.AddAgent(m.Name(), path, m)
	default:
		g, err := game.Parse(path, data)
		if err != nil {
			return err
		}
		l.library.AddGame(g.Name(), path, g)
	}
	return nil
}
