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
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/random"
)

// A roundSpec is what an experiment file says, for a round or a check.
type roundSpec struct {
	classfile.Rules
	seed       random.Seed
	laterSeeds []random.Seed
	// entrants come first, and unnamed after them.
	entrants []Entrant
	// houseEntrants are the house's entrants, and teammates those among whom each entrant plays.
	houseEntrants, teammates []string
	keepMoves                bool
}

func newRoundSpec(rules classfile.Rules, seed random.Seed, entrants []Entrant) *roundSpec {
	t := &roundSpec{Rules: rules, seed: seed, entrants: entrants, houseEntrants: rules.House, keepMoves: true}
	t.Settings = map[string]string{}
	maps.Copy(t.Settings, rules.Settings)
	if t.Kind == classfile.Trial || t.Kind == classfile.Final {
		t.Settings["fresh"] = "true"
	}
	if !t.Mixed() {
		return t
	}
	delete(t.Settings, "share-process") // which would tell a player who runs its code
	if t.Kind == classfile.Practice || t.Kind == classfile.Check {
		// Mixed teams are dealt from all the entrants, so one more would change every game.
		t.Settings["teams"], t.teammates = "among", rules.House
	} else if t.PerEntrant {
		t.Repeats *= len(entrants) + len(t.houseEntrants)
	}
	return t
}

// sample has the entrants of a class of some size meet only some of each other, if it is large.
func (t *roundSpec) sample(size int) {
	opponents, repeats := t.Sample(size)
	if opponents > 0 {
		t.Settings["opponents"], t.Settings["house"], t.Repeats = strconv.Itoa(opponents), strconv.Itoa(len(t.houseEntrants)), repeats
	}
}

// hasOpponents reports whether the entrants are enough for any game.
func (t *roundSpec) hasOpponents() bool {
	n := len(t.entrants) + len(t.houseEntrants)
	return n > 1 || n == 1 && t.Settings["self-play"] != "false"
}

// hasPrograms reports whether any game would start one. Paths start from the folder.
func (t *roundSpec) hasPrograms(folder string) bool {
	return hasProgram(folder, t.House) || slices.ContainsFunc(t.entrants, func(e Entrant) bool { return isProgram(folder, e.Spec) })
}

func hasProgram(folder string, specs []string) bool {
	return slices.ContainsFunc(specs, func(spec string) bool { return isProgram(folder, spec) })
}

func isProgram(folder, spec string) bool {
	return !protocol.IsLive(spec) && (filepath.IsAbs(spec) && protocol.IsLocal(spec) ||
		strings.HasPrefix(spec, copiesFolder+"/") && protocol.IsLocal(filepath.Join(folder, spec)))
}

// file returns the experiment file, for a folder. Go's escapes are among YAML's, so no text can break out of its quotes.
func (t *roundSpec) file(folder string) []byte {
	var b bytes.Buffer
	line := func(indent, key, value string) { fmt.Fprintf(&b, "%s%s: %s\n", indent, key, strconv.Quote(value)) }
	list := func(indent, key string, items []string) {
		if len(items) > 0 {
			fmt.Fprintf(&b, "%s%s:\n", indent, key)
		}
		for _, item := range items {
			fmt.Fprintf(&b, "%s  - %s\n", indent, strconv.Quote(relative(folder, item)))
		}
	}
	fmt.Fprintf(&b, "# The class server writes this file. It holds the round's seed.\nversion: 1\nrepeats: %d\n", t.Repeats)
	line("", "title", fmt.Sprintf("A class's %s round", t.Kind))
	line("", "family", t.Family)
	line("", "seed", t.seed.String())
	if t.keepMoves {
		line("", "keep", "moves")
	}
	key := "players"
	if t.Family != protocol.Gather {
		key = "agents"
		line("", "game", relative(folder, t.Game))
	}
	var names, specs []string
	for _, e := range t.entrants {
		names, specs = append(names, e.Name), append(specs, e.Spec)
	}
	list("", key, append(specs, t.houseEntrants...))
	b.WriteString("settings:\n")
	list("  ", "names", names)
	list("  ", "among", t.teammates)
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
