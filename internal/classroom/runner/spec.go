package runner

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/family"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/random"
)

// A roundSpec is what the experiment file of a round or a check says.
type roundSpec struct {
	tournament.ClassRound
	rules  classfile.Rules
	limits *protocol.Options
	// folder holds the file, and relative paths start from it.
	folder     string
	seed       random.Seed
	laterSeeds []random.Seed
	// entrants are the students', which come before the house.
	entrants  []Entrant
	keepMoves bool
}

// newRoundSpec has the family arrange a round, for a class with so many students.
func newRoundSpec(folder string, f frozenRules, c tournament.Competition, entrants []Entrant, classSize int) (*roundSpec, error) {
	rules := f.Rules
	t := &roundSpec{rules: rules, limits: c.Limits(), folder: folder, seed: f.Seed, entrants: entrants, keepMoves: true}
	t.ClassRound = tournament.ClassRound{Kind: rules.Kind, Settings: map[string]string{}, Students: len(entrants), House: rules.House, PerEntrant: rules.PerEntrant}
	t.Opponents, t.Repeats = rules.Sample(classSize)
	maps.Copy(t.Settings, rules.Settings)
	if t.Kind == classfile.Trial || t.Kind == classfile.Final {
		t.Settings["fresh"] = "true"
	}
	return t, c.Arrange(&t.ClassRound)
}

func (t *roundSpec) path(name string) string { return filepath.Join(t.folder, name) }

// hasPrograms reports whether any game would start one.
func (t *roundSpec) hasPrograms() bool {
	return slices.ContainsFunc(t.rules.House, t.isProgram) || slices.ContainsFunc(t.entrants, func(e Entrant) bool { return t.isProgram(e.Spec) })
}

func (t *roundSpec) isProgram(spec string) bool {
	spec = inFolder(t.folder, spec)
	return filepath.IsAbs(spec) && protocol.IsLocal(spec)
}

// file returns the experiment file. Go's escapes are among YAML's, so no text can break out of its quotes.
func (t *roundSpec) file() []byte {
	var b bytes.Buffer
	line := func(indent, key, value string) { fmt.Fprintf(&b, "%s%s: %s\n", indent, key, strconv.Quote(value)) }
	list := func(indent, key string, items []string) {
		if len(items) > 0 {
			fmt.Fprintf(&b, "%s%s:\n", indent, key)
		}
		for _, item := range items {
			fmt.Fprintf(&b, "%s  - %s\n", indent, strconv.Quote(relative(t.folder, item)))
		}
	}
	fmt.Fprintf(&b, "# The class server writes this file. It holds the round's seed.\nversion: 1\nrepeats: %d\n", t.Repeats)
	line("", "title", fmt.Sprintf("A class's %s round", t.Kind))
	line("", "family", t.rules.Family)
	line("", "seed", t.seed.String())
	if t.keepMoves {
		line("", "keep", "moves")
	}
	f, _ := family.Find(t.rules.Family)
	command := f.Commands[0]
	if command.TakesGame {
		line("", "game", relative(t.folder, t.rules.Game))
	}
	var names, specs []string
	for _, e := range t.entrants {
		names = append(names, e.Name)
		specs = append(specs, e.Spec)
	}
	list("", command.Entrants, append(specs, t.House...))
	b.WriteString("settings:\n")
	list("  ", "names", names)
	list("  ", "among", t.Teammates)
	for _, name := range slices.Sorted(maps.Keys(t.Settings)) {
		line("  ", strconv.Quote(name), t.Settings[name])
	}
	return bytes.TrimSuffix(b.Bytes(), []byte("settings:\n"))
}

// relative returns an absolute path as it is from a folder, so that the two can be moved together.
func relative(folder, spec string) string {
	if !filepath.IsAbs(spec) {
		return spec
	}
	path, err := filepath.Rel(folder, spec)
	if err != nil { // it is on another drive
		return spec
	}
	if path = filepath.ToSlash(path); !strings.HasPrefix(path, "../") {
		return "./" + path // or it could be taken for a name
	}
	return path
}
