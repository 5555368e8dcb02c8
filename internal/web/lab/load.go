package lab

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
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/repeated/machine"
	"github.com/agon/agon/spatial"
)

// Load adds what a command line names: a program, a database, an experiment
// file for its database, a pattern, a game or a machine. Never pass it a request's text.
func (l *Library) Load(path string) error {
	switch ext := strings.ToLower(filepath.Ext(path)); {
	case protocol.Claims(path):
		return l.addProgram(path)
	case ext == ".db" || isDatabase(path):
		l.addDatabase(path) // which a run may be about to make
		return nil
	case ext == ".replay":
		return input.Place{Source: path}.Errorf("open a replay from the Gather page, and leave it out here")
	case ext == ".txt" || ext == ".rle":
		p, err := spatial.ReadPattern(path)
		if err == nil {
			l.AddPattern(input.Stem(path), path, p)
		}
		return err
	}
	return l.loadText(path)
}

func (l *Library) addDatabase(path string) {
	for _, known := range l.Databases {
		if sameFile(known.Path, path) {
			return
		}
	}
	l.Databases = append(l.Databases, Source{freeName(input.Stem(path), namesOf(l.Databases)), path})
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
func (l *Library) loadText(path string) error {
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
		l.AddAgent(m.Name(), path, m)
	default:
		g, err := game.Parse(path, data)
		if err != nil {
			return err
		}
		l.AddGame(g.Name(), path, g)
	}
	return nil
}
