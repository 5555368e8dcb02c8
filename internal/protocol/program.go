package protocol

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/input"
)

// ExecPrefix, before a command, makes the argument for the agent that the command starts.
const ExecPrefix = "exec:"

const stdioPrefix = "stdio:"

// IsProgram reports whether an argument has the form of an outside agent of any kind.
func IsProgram(spec string) bool { return IsParent(spec) || IsLive(spec) || IsLocal(spec) }

// IsParent reports whether an argument names the process that started agon,
// which then has agon's standard input and output to itself.
func IsParent(spec string) bool { return strings.HasPrefix(spec, stdioPrefix) }

// IsLocal reports whether an argument has the form of a program that agon starts:
// a command, a source file, a folder or a folder's manifest.
func IsLocal(spec string) bool {
	isSource := slices.Contains([]string{".java", ".py", ".go"}, strings.ToLower(filepath.Ext(spec)))
	if isSource || strings.HasPrefix(spec, ExecPrefix) || IsManifest(spec) {
		return true
	}
	info, err := os.Stat(spec)
	return err == nil && info.IsDir()
}

// IsManifest reports whether a file has a manifest's name.
func IsManifest(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return name == "agon.yaml" || name == "agon.yml"
}

// A Program is an outside entrant: a local program, agon's parent process, or an agent on a laptop.
type Program struct {
	Manifest
	// Family is the family that it said it plays, or "".
	Family string
	// Failure is why it cannot play at all, or nil.
	Failure *fault.Error

	source     Source     // nil unless it is local
	executable Executable // nil until it is built
	entrant    string     // whose laptop it is on, or ""
	// folderErr is what is wrong with its folder, or nil.
	folderErr error
	// warnOfEnd warns once of a failure after an end that was not confirmed.
	warnOfEnd sync.Once
	// stopsItself says that one of its processes has been told to stop when agon was not.
	stopsItself atomic.Bool
	// lastCrash holds the message of the latest crash that proved to be its own, as a string.
	lastCrash atomic.Value
}

func (p *Program) isLive() bool { return p.entrant != "" }

// Locate finds the program that an argument names. It runs nothing.
// The system may be nil, and then a local program is bad input.
func Locate(system System, spec string) (*Program, error) {
	if name, ok := strings.CutPrefix(spec, stdioPrefix); ok {
		return &Program{Manifest: Manifest{Name: name}}, input.CheckName(name)
	}
	if name, ok := strings.CutPrefix(spec, LivePrefix); ok {
		return &Program{Manifest: Manifest{Name: name}, entrant: name}, input.CheckName(name)
	}
	if system == nil {
		return nil, errNoSystem(spec)
	}
	manifest, source, err := system.Find(spec)
	if source == nil {
		return nil, err
	}
	return &Program{Manifest: manifest, source: source, folderErr: err}, nil
}

func errNoSystem(name string) error {
	return input.Errorf("%s is a program, and no program can be started here; play it with the agon command, or name a built-in or a machine", input.Quote(name))
}
