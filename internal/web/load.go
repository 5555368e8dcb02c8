package web

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsutil"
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
	l.Private = true
	return nil
}

func (l *Lab) addDatabase(path string) {
	var names []string
	for _, known := range l.databases {
		if fsutil.Same(known.Path, path) {
			return
		}
		names = append(names, known.Name)
	}
	name := lab.FreeName(input.Stem(path), names)
	l.databases = append(l.databases, resultspage.Source{Name: name, Path: path})
	l.Private = true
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
	return err == nil && string(head) == magic
}

// loadText tells YAML files apart by a key that only one kind has, so that errors are of the kind that was meant.
func (l *Lab) loadText(path string) error {
	data, err := input.ReadFile(path, yamldoc.MaxSize)
	if err != nil {
		return err
	}
	root, _ := yamldoc.Parse(path, data) // what is not YAML may be a .nfg game, whose parser explains any failure
	entries, _ := root.Entries("")
	roleHasStates := slices.ContainsFunc(entries, func(e yamldoc.Entry) bool { return e.Value.Has("states") })
	switch {
	case root.Has("family"):
		l.addDatabase(sweep.Shard{}.Database(path))
	case root.Has("states"), roleHasStates && !root.Has("payoffs"):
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
