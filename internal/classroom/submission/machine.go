package submission

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/yamldoc"
	"github.com/agon/agon/internal/proc/toolchain"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/repeated/machine"
)

// A machine is read again whenever a round is planned, so its file may grow only with the states on offer.
const machineBytes, stateBytes = 32 << 10, 512

var (
	statesKey    = regexp.MustCompile(`(?im)(^|[{,])[ \t]*["']?states["']?[ \t]*:`)
	documentName = regexp.MustCompile(`(?i)^(read ?me|licen[cs]e|notes|report|requirements)\b.*\.txt$`)
)

func mayBeMachine(file string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".txt", ".json"}, extension(file)) && !isSource(strings.TrimSuffix(file, path.Ext(file)))
}

// looksLikeMachine also knows one that does not parse, so that its author hears why.
func looksLikeMachine(data []byte) bool {
	text, _ := input.Text("", data)
	return statesKey.MatchString(text)
}

// findMachine picks the machine among files that have no source code.
func (p *project) findMachine(offer classfile.Offer) error {
	var found []string
	hasManifest := false
	for _, file := range p.paths {
		if protocol.IsManifest(file) && !looksLikeMachine(p.files[file]) {
			hasManifest = hasManifest || parentDir(file) == ""
		} else if mayBeMachine(file) {
			found = append(found, file)
		}
	}
	if hasManifest {
		// With no source, a manifest that is in order either names the entry or is told that there is none.
		o, err := toolchain.OutlineOf(p.files)
		if e, ok := errors.AsType[*input.Error](err); ok && e.Place.Source != "" {
			return err
		}
		p.Outline = o
		if o.Entry != "" {
			found = slices.DeleteFunc(found, func(file string) bool { return file != o.Entry })
		}
	}
	for _, unlikely := range []func(string) bool{
		func(file string) bool { return documentName.MatchString(path.Base(file)) },
		func(file string) bool { return !looksLikeMachine(p.files[file]) },
		func(file string) bool { return extension(file) == ".txt" && !looksLikeMachine(p.files[file]) },
	} {
		if rest := slices.DeleteFunc(slices.Clone(found), unlikely); len(found) > 1 && len(rest) > 0 {
			found = rest
		}
	}
	switch {
	case len(found) == 0, documentName.MatchString(path.Base(found[0])) && !looksLikeMachine(p.files[found[0]]):
		return notAnAgent(p.paths, offer)
	case len(found) > 1:
		return input.Errorf("cannot tell which of %s is the agent; hand in only that file", quoteAll(found))
	}
	p.Language, p.Entry = classfile.Machine, found[0]
	return nil
}

// checkMachine returns the machine's name.
func (p project) checkMachine(most int) (name string, err error) {
	if size, limit := len(p.files[p.Entry]), machineBytes+most*stateBytes; size > limit {
		return "", input.Place{Source: p.Entry}.Errorf("the machine file has %d KiB, and this competition allows %d; leave out long comments, names and rules that never apply", size>>10, limit>>10)
	}
	m, err := machine.Parse(p.Entry, p.files[p.Entry])
	if err != nil {
		return "", err
	}
	root, _ := yamldoc.Parse(p.Entry, p.files[p.Entry]) // it has just parsed as a machine
	for _, diagram := range []yamldoc.Node{root, root.Get("row"), root.Get("column")} {
		states := diagram.Get("states")
		if entries, _ := states.Entries(""); len(entries) > most {
			return "", states.Errorf("the machine has %d states, and this competition allows %d; remove or merge some", len(entries), most)
		}
	}
	return m.Name(), nil
}
