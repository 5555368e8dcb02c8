package sweep

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep/store"
)

// A KeptFile is a file that a job kept.
type KeptFile struct {
	Point int64
	// Sweep and Labels say whose it is, as JSON objects.
	Sweep, Labels string
	Position      int
	store.Kept
}

// Kept calls f for each kept file, by point, lane and repeat. f may call [Results.Blob].
func (r *Results) Kept(ctx context.Context, f func(KeptFile) error) error {
	return r.db.Points(ctx, func(p store.Point) error {
		for position, l := range p.Lanes {
			files, err := r.db.Kept(ctx, l.ID, p.Repeats)
			for _, k := range files {
				if err == nil {
					err = f(KeptFile{Point: p.ID, Sweep: p.Sweep, Labels: l.Labels, Position: position, Kept: k})
				}
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Blob returns a kept file's content.
func (r *Results) Blob(ctx context.Context, hash string) ([]byte, error) { return r.db.Blob(ctx, hash) }

// An inputRef says what a path in the experiment file leads to. It is stored.
type inputRef struct {
	Name   string `json:"name"`
	Folder bool   `json:"folder"`
}

func (s *Definition) inputRefs() map[string]inputRef {
	refs := map[string]inputRef{}
	for spec, in := range s.Inputs {
		if !in.Command {
			refs[spec] = inputRef{Name: in.Name, Folder: in.Folder}
		}
	}
	return refs
}

// An extractedFile is one file that [Results.Extract] writes.
type extractedFile struct {
	path string
	read func() ([]byte, error)
	// input says that it is a file which people edit, and no job's result.
	input, executable bool
}

// CheckExtract fails if the guard refuses any file that [Results.Extract] would write.
func (r *Results) CheckExtract(ctx context.Context, folder string, guard *fsutil.Guard) error {
	return r.eachExtracted(ctx, folder, func(f extractedFile) error {
		if !f.input {
			return guard.Check(f.path)
		}
		data, err := f.read()
		if err != nil || fsutil.HasExactly(f.path, data) {
			return err
		}
		return guard.CheckCopy(f.path, data)
	})
}

// Extract writes the experiment file, its inputs and the files that jobs kept into a
// folder, and counts them. For a user's folder, ask [Results.CheckExtract] first.
func (r *Results) Extract(ctx context.Context, folder string) (count int, err error) {
	err = r.eachExtracted(ctx, folder, func(f extractedFile) error {
		count++
		return f.write()
	})
	return count, err
}

func (f extractedFile) write() error {
	data, err := f.read()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o777); err != nil {
		return input.FileError(f.path, "write", err)
	}
	out, err := fsutil.Create(f.path)
	if err != nil {
		return err
	}
	if f.executable {
		out.SetMode(0o755)
	}
	out.Write(data) // Commit reports any failure
	return out.Commit()
}

// eachExtracted calls f for each file that belongs in the folder.
func (r *Results) eachExtracted(ctx context.Context, folder string, f func(extractedFile) error) error {
	var refs map[string]inputRef
	if err := json.Unmarshal([]byte(r.Inputs), &refs); err != nil {
		return r.db.Damaged(err)
	}
	inputs, err := r.db.Inputs(ctx)
	if err != nil {
		return err
	}
	source := func() ([]byte, error) { return []byte(r.Source), nil }
	if err := f(extractedFile{path: safePath(folder, "experiment", r.File), read: source, input: true}); err != nil {
		return err
	}
	blob := func(hash string) func() ([]byte, error) {
		return func() ([]byte, error) { return r.db.Blob(ctx, hash) }
	}
	for _, in := range inputs {
		// The experiment's own go where its file looks for them.
		path := "inputs/" + in.Name + "/" + in.Path
		for _, spec := range slices.Sorted(maps.Keys(refs)) {
			if p, local := refs[spec], filepath.ToSlash(filepath.Clean(spec)); p.Name == in.Name && filepath.IsLocal(spec) {
				path = "experiment/" + local
				if p.Folder {
					path += "/" + in.Path
				}
			}
		}
		err := f(extractedFile{path: safePath(folder, strings.Split(path, "/")...), read: blob(in.Hash), input: true, executable: in.Executable})
		if err != nil {
			return err
		}
	}
	return r.Kept(ctx, func(k KeptFile) error {
		var names []string
		// The numbers keep apart names that look alike once they are fit for a file system.
		for i, object := range []string{k.Sweep, k.Labels} {
			if cells := report.Flatten([]byte(object)); len(cells) > 0 {
				name := fmt.Sprint([]int64{k.Point, int64(k.Position)}[i])
				for _, cell := range cells {
					name += "_" + cell.Name + "=" + cell.Text
				}
				names = append(names, name)
			}
		}
		names = append(names, fmt.Sprintf("%d-%s", k.Repeat, k.Name))
		return f(extractedFile{path: safePath(folder, names...), read: blob(k.Hash)})
	})
}

// safePath joins stored names to a folder, so that none leads out of it.
func safePath(folder string, names ...string) string {
	for _, name := range names {
		folder = filepath.Join(folder, fileName(name))
	}
	return folder
}

// fileName returns text as one name that any system takes.
func fileName(text string) string {
	const longest = 200
	text = strings.Map(func(c rune) rune {
		if unicode.IsControl(c) || strings.ContainsRune(`/\:*?"<>|`, c) {
			return '_'
		}
		return c
	}, text)
	text = strings.TrimRight(strings.ToValidUTF8(text[:min(len(text), longest)], ""), ". ")
	if !filepath.IsLocal(text) {
		return "_" + text
	}
	return text
}

// CountKept says how often [Results.Kept] would call back, in a small part of its time.
func (r *Results) CountKept(ctx context.Context) (int64, error) { return r.db.CountKept(ctx) }
