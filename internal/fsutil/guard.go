package fsutil

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agon/agon/internal/input"
)

// A Guard keeps one command's outputs from destroying work. The zero value
// knows of no inputs, and still protects files of tokens.
type Guard struct {
	// Force lets an output replace anything.
	Force bool

	inputs []string
}

// Protect adds files that the command reads, which need not exist yet. A folder stands for all its files.
func (g *Guard) Protect(paths ...string) { g.inputs = append(g.inputs, paths...) }

// Refuse returns the error for an output that would destroy work, or nil if the user has forced it.
func (g *Guard) Refuse(path, reason string) error {
	if g.Force {
		return nil
	}
	return input.Place{Source: path}.Errorf("%s; write somewhere else, or add --force to replace it", reason)
}

// Check refuses an output that is an input, or that holds tokens. In an input's
// folder it allows what an earlier command wrote there, if that is unchanged.
func (g *Guard) Check(path string) error {
	if g.Force {
		return nil
	}
	for _, in := range g.inputs {
		if IsFolder(in) {
			if holds(in, path) && !unedited(path) {
				return g.Refuse(path, "this file is part of "+input.Line(in)+", which the command reads")
			}
		} else if Same(in, path) {
			return g.Refuse(path, "this file is an input of the command")
		}
	}
	if holdsTokens(path) {
		return g.Refuse(path, "this file holds tokens, which cannot be shown again")
	}
	return nil
}

// CheckCopy is [Guard.Check] for a file that people edit. It may replace only the same content.
func (g *Guard) CheckCopy(path string, content []byte) error {
	err := g.Check(path)
	if err != nil || !hasContent(path) || HasExactly(path, content) {
		return err
	}
	return g.Refuse(path, "this file exists with other content, which would be lost")
}

// CheckRemake is [Guard.CheckCopy], but also allows a file that was written with
// [File.Remember] and not edited since. The content is nil if it is not known yet.
func (g *Guard) CheckRemake(path string, content []byte) error {
	err := g.Check(path)
	if err != nil || !hasContent(path) || HasExactly(path, content) || unedited(path) {
		return err
	}
	return g.Refuse(path, "this file may hold edits, which would be lost")
}

// Create is the function [Create] for an output that passes [Guard.Check].
func (g *Guard) Create(path string) (*File, error) {
	if err := g.Check(path); err != nil {
		return nil, err
	}
	f, err := Create(path)
	if err != nil {
		return nil, err
	}
	// Without this, tomorrow's run would take today's report for part of an agent.
	if slices.ContainsFunc(g.inputs, func(in string) bool { return IsFolder(in) && holds(in, f.temp.Name()) }) {
		f.Remember()
	}
	return f, nil
}

// HasExactly reports whether a file has this content.
func HasExactly(path string, content []byte) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(content)) {
		return false
	}
	old, err := os.ReadFile(path)
	return err == nil && bytes.Equal(old, content)
}

func hasContent(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

// IsFolder reports whether a path leads to a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// holds reports whether a file is in a folder, under any name.
func holds(folder, path string) (found bool) {
	file, err := os.Stat(path)
	if err != nil || file.IsDir() {
		return false
	}
	fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, _ error) error {
		info, err := os.Stat(filepath.Join(folder, name))
		if err == nil && os.SameFile(info, file) {
			found = true
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// Same reports whether two paths lead to one file, which need not exist yet.
func Same(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	if errX == nil && errY == nil {
		return os.SameFile(x, y)
	}
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	return a == b
}

// tokenShape matches what crypto/rand.Text returns.
var tokenShape = regexp.MustCompile(`\b[A-Z2-7]{26}\b`)

// holdsTokens knows a file of tokens in any format, also after a spreadsheet has saved it again.
func holdsTokens(path string) bool {
	if !hasContent(path) {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	const enough = 64 << 10 // the first token is in the first row
	start, _ := io.ReadAll(io.LimitReader(f, enough))
	text, _ := input.Decode(path, start)
	// A row of a lattice, as Cs and Ds or as digits, can have a token's shape.
	for _, word := range tokenShape.FindAllString(text, -1) {
		if strings.Trim(word, "CD234567") != "" {
			return true
		}
	}
	return false
}
